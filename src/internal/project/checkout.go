// Package project says which project a folder belongs to, and where that
// project's files are. It reads .git itself: starting git would cost more than
// a whole hook.
package project

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"carryover/src/internal/project/textfile"
)

// Checkout is a working folder as the file system describes it.
type Checkout struct {
	// Root is the top of the work tree. Outside git it is the project's folder.
	Root string
	// Main is the repository that Root is a worktree of, or Root.
	Main string
	// Spelled is Root by the symbolic links through which it was reached.
	Spelled string
	// Subfolder is the folder that was asked about, from Root and with forward slashes. It is empty at Root.
	Subfolder string

	// asked is that folder as it was spelled.
	asked string
	// gitDir is this work tree's, and commonDir the one that all worktrees share.
	gitDir, commonDir string
}

// Locate describes the checkout that holds dir, which need not exist any more.
func Locate(dir string) Checkout {
	dir = filepath.Clean(dir)
	real := resolve(dir)
	for top := real; ; top = filepath.Dir(top) {
		c, ok := repositoryAt(top)
		if ok {
			return c.enteredAt(dir, real)
		}
		if top == filepath.Dir(top) {
			return plainFolder(real).enteredAt(dir, real)
		}
	}
}

func plainFolder(real string) Checkout {
	main, _ := splitWorktree(real)
	return Checkout{Root: real, Main: main}
}

// enteredAt notes the folder at or below Root that was asked about, as it was spelled and as it really is.
func (c Checkout) enteredAt(asked, real string) Checkout {
	below := strings.TrimPrefix(real, c.Root)
	c.asked = asked
	c.Subfolder = strings.Trim(filepath.ToSlash(below), "/")
	c.Spelled = c.Root
	spelled, ok := strings.CutSuffix(asked, below)
	if ok {
		c.Spelled = spelled
	}
	return c
}

// Folder is the folder that was asked about, with links resolved.
func (c Checkout) Folder() string { return filepath.Join(c.Root, c.Subfolder) }

// asPartOf is the same folder as a part of the plain folder root.
func (c Checkout) asPartOf(root string) Checkout {
	return plainFolder(root).enteredAt(c.asked, c.Folder())
}

// resolve follows the symbolic links in the part of dir that exists.
func resolve(dir string) string {
	real, err := filepath.EvalSymlinks(dir)
	if err == nil {
		return real
	}
	parent := filepath.Dir(dir)
	if parent != dir {
		return filepath.Join(resolve(parent), filepath.Base(dir))
	}
	return dir
}

// holds reports whether path is dir or lies below it.
func holds(dir, path string) bool {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(dir, string(filepath.Separator)))
	return dir != "" && ok && (rest == "" || rest[0] == filepath.Separator)
}

// splitWorktree splits a path at the folders where worktrees usually live, for
// those that were removed since and can no longer be asked.
func splitWorktree(p string) (repository, below string) {
	for _, marker := range []string{"/.claude/worktrees/", "/.worktrees/"} {
		before, after, ok := strings.Cut(filepath.ToSlash(p), marker)
		if ok {
			_, below, _ = strings.Cut(after, "/")
			return filepath.FromSlash(before), below
		}
	}
	return p, ""
}

// Rel gives a file's path inside the checkout, with forward slashes, and
// whether it is inside at all. A relative path is taken from dir.
func (c Checkout) Rel(dir, file string) (string, bool) {
	file = slashed(file)
	hasDrive := len(file) > 1 && strings.HasPrefix(file[1:], ":/")
	if !path.IsAbs(file) && !hasDrive {
		file = slashed(dir) + "/" + file
	}
	file = path.Clean(file)
	rel, ok := c.below(file)
	if ok {
		return rel, true
	}
	return c.below(slashed(resolve(filepath.FromSlash(file))))
}

func (c Checkout) below(file string) (string, bool) {
	for _, root := range []string{c.Spelled, c.Root, c.Main} {
		rest, ok := strings.CutPrefix(file+"/", strings.TrimSuffix(slashed(root), "/")+"/")
		if !ok {
			continue
		}
		repository, inner := splitWorktree("/" + rest)
		if repository == "" {
			rest = inner
		}
		return path.Clean(rest), true
	}
	return "", false
}

// slashed also reads the paths in a transcript that was written on Windows.
func slashed(p string) string { return strings.ReplaceAll(p, `\`, "/") }

// Lacks reports whether the checkout is on this machine without a path, given from its root.
func (c Checkout) Lacks(rel string) bool {
	if _, err := os.Stat(c.Root); err != nil {
		return false
	}
	return !textfile.Exists(filepath.Join(c.Root, rel))
}
