// Package project says which project a folder belongs to, and where that
// project's files are. It reads .git itself: starting git would cost more than
// a whole hook.
package project

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
)

// Checkout is a working folder as the file system describes it.
type Checkout struct {
	// Root is the top of the work tree, or the folder itself outside git.
	Root string
	// Main is the repository that Root is a worktree of, or Root.
	Main string
	// Spelled is Root by the symbolic links through which it was reached.
	Spelled string
	// Subfolder is the folder that was asked about, from Root and with forward slashes. It is empty at Root.
	Subfolder string
	Remote    string

	gitDir, commonDir string
}

// Locate describes the checkout that holds dir, which need not exist any more.
func Locate(dir string) Checkout {
	dir = filepath.Clean(dir)
	real := resolve(dir)
	c := Checkout{Root: real, Main: real}
	for top := real; ; top = filepath.Dir(top) {
		if c.readGit(top) {
			break
		}
		if top == filepath.Dir(top) {
			c.Main, _ = splitWorktree(real)
			break
		}
	}
	c.Spelled = c.Root
	c.Subfolder = strings.Trim(filepath.ToSlash(strings.TrimPrefix(real, c.Root)), "/")
	if below, ok := strings.CutPrefix(real, c.Root); ok && strings.HasSuffix(dir, below) {
		c.Spelled = strings.TrimSuffix(dir, below)
	}
	return c
}

// resolve follows the symbolic links in the part of dir that exists.
func resolve(dir string) string {
	real, err := filepath.EvalSymlinks(dir)
	if err == nil {
		return real
	}
	if parent := filepath.Dir(dir); parent != dir {
		return filepath.Join(resolve(parent), filepath.Base(dir))
	}
	return dir
}

// splitWorktree splits a path at the folders where worktrees usually live, for
// those that were removed since and can no longer be asked.
func splitWorktree(p string) (repository, below string) {
	for _, marker := range []string{"/.claude/worktrees/", "/.worktrees/"} {
		if before, after, ok := strings.Cut(filepath.ToSlash(p), marker); ok {
			_, below, _ = strings.Cut(after, "/")
			return filepath.FromSlash(before), below
		}
	}
	return p, ""
}

func (c *Checkout) readGit(top string) bool {
	gitDir := filepath.Join(top, ".git")
	info, err := os.Stat(gitDir)
	if err != nil {
		return false
	}
	c.Root, c.Main, c.gitDir, c.commonDir = top, top, gitDir, gitDir
	if !info.IsDir() {
		c.gitDir = follow(top, strings.TrimPrefix(firstLine(gitDir), "gitdir: "))
		c.commonDir = c.gitDir
		if common := firstLine(filepath.Join(c.gitDir, "commondir")); common != "" {
			c.commonDir = follow(c.gitDir, common)
			c.Main = repositoryOf(c.commonDir)
		}
	}
	c.Remote = c.readRemote()
	return true
}

func repositoryOf(gitDir string) string {
	if base := filepath.Base(gitDir); base == ".git" || base == ".bare" {
		return filepath.Dir(gitDir)
	}
	return gitDir
}

func follow(from, target string) string {
	if !filepath.IsAbs(target) {
		target = filepath.Join(from, target)
	}
	return resolve(filepath.Clean(target))
}

func firstLine(file string) string {
	content, _ := os.ReadFile(file)
	line, _, _ := strings.Cut(string(content), "\n")
	return strings.TrimSpace(line)
}

// readRemote returns origin's address, or else the first remote's, in a form
// that is the same over SSH and HTTPS and holds no credentials.
func (c *Checkout) readRemote() string {
	content, _ := os.ReadFile(filepath.Join(c.commonDir, "config"))
	var section, address string
	for line := range strings.Lines(string(content)) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			section = line
		}
		key, value, _ := strings.Cut(line, "=")
		if strings.TrimSpace(key) == "url" && strings.HasPrefix(section, "[remote ") && (address == "" || section == `[remote "origin"]`) {
			address = strings.Trim(strings.TrimSpace(value), `"`)
		}
	}
	address = strings.TrimPrefix(address, "file://")
	if address == "" {
		return ""
	}
	if filepath.IsAbs(address) || !strings.Contains(address, ":") {
		return repositoryOf(follow(c.Main, address))
	}
	_, rest, isURL := strings.Cut(address, "://")
	if !isURL {
		rest = strings.Replace(address, ":", "/", 1)
	}
	rest, _, _ = strings.Cut(rest[strings.LastIndexByte(rest, '@')+1:], "?")
	host, repo, _ := strings.Cut(rest, "/")
	host, _, _ = strings.Cut(host, ":")
	return strings.ToLower(host + "/" + strings.TrimSuffix(strings.Trim(repo, "/"), ".git"))
}

// birth tells one repository from another that has no remote either: git
// writes this file once, and a move keeps its time. Whole seconds come from an
// archive or an image, and prove nothing.
func (c Checkout) birth() string {
	if !c.InGit() {
		return ""
	}
	info, err := os.Stat(filepath.Join(c.commonDir, "description"))
	if err != nil || info.ModTime().Nanosecond() == 0 {
		return ""
	}
	return strconv.FormatInt(info.ModTime().UnixNano(), 36)
}

// InGit reports whether the checkout is a git work tree.
func (c Checkout) InGit() bool { return c.gitDir != "" }

// Branch is the checked-out branch, or empty.
func (c Checkout) Branch() string {
	if !c.InGit() {
		return ""
	}
	if branch, ok := strings.CutPrefix(firstLine(filepath.Join(c.gitDir, "HEAD")), "ref: refs/heads/"); ok && branch != ".invalid" {
		return branch
	}
	return ""
}

// Commit is the short hash of the checked-out commit, or empty.
func (c Checkout) Commit() string {
	if !c.InGit() {
		return ""
	}
	head := firstLine(filepath.Join(c.gitDir, "HEAD"))
	if ref, ok := strings.CutPrefix(head, "ref: "); ok {
		if head = firstLine(filepath.Join(c.commonDir, ref)); head == "" {
			packed, _ := os.ReadFile(filepath.Join(c.commonDir, "packed-refs"))
			if before, _, ok := strings.Cut(string(packed), " "+ref+"\n"); ok {
				head = before[strings.LastIndexByte(before, '\n')+1:]
			}
		}
	}
	return head[:min(len(head), 12)]
}

// Rel gives a file's path inside the checkout, with forward slashes, and
// whether it is inside at all. A relative path is taken from dir.
func (c Checkout) Rel(dir, file string) (string, bool) {
	file = slashed(file)
	if !path.IsAbs(file) && !strings.HasPrefix(file[min(1, len(file)):], ":/") {
		file = slashed(dir) + "/" + file
	}
	file = path.Clean(file)
	if rel, ok := c.below(file); ok {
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
		if repository, inner := splitWorktree("/" + rest); repository == "" {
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
	_, err := os.Stat(filepath.Join(c.Root, rel))
	return errors.Is(err, fs.ErrNotExist)
}
