// Package vault reads an Obsidian vault's notes and appends to its journal.
package vault

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/config"
)

// ReportName is the report of an exported graph. It is never read as a note,
// or each export would change the graph that it describes.
const ReportName = "GRAPH_REPORT.md"

// Vault is a folder of notes. Paths inside it are relative and use slashes.
type Vault struct {
	// Root is the folder as the user names it.
	Root string
	// DataDir holds what carryover derives from the notes. It need not exist.
	DataDir string
	// Exclude holds the patterns of the notes and folders that are never read.
	Exclude []string

	real string // Root without symbolic links
	env  config.Env
}

// Find locates the vault at root. It fails with fs.ErrNotExist if root is
// empty or missing.
func Find(env config.Env, root string) (Vault, error) {
	if root == "" {
		return Vault{}, fs.ErrNotExist
	}
	root = env.Abs(root)
	info, err := os.Stat(root)
	if err != nil {
		return Vault{}, err
	}
	if !info.IsDir() {
		return Vault{}, fmt.Errorf("%s is a file, and a vault is a folder of notes", root)
	}
	real, err := filepath.EvalSymlinks(root)
	return Vault{Root: root, real: real, env: env, DataDir: filepath.Join(env.DataDir(), "vaults", memory.NewID(real))}, err
}

// Abs is the absolute form of a path inside the vault.
func (v Vault) Abs(path string) string { return filepath.Join(v.Root, filepath.FromSlash(path)) }

// IsMarkdown reports, without touching the disk, whether a file could be a note.
func IsMarkdown(file string) bool { return strings.EqualFold(filepath.Ext(file), ".md") }

// IsAttachment reports whether a name is that of a file which Obsidian shows
// and which is not a note. Any other dot is part of a note's name, as in Node.js.
func IsAttachment(name string) bool {
	const extensions = " .avif .bmp .gif .jpeg .jpg .png .svg .webp .flac .m4a .mp3 .ogg .wav .mkv .mov .mp4 .ogv .webm .pdf .canvas .base "
	return strings.Contains(extensions, " "+strings.ToLower(filepath.Ext(name))+" ")
}

// NotePath gives the path inside the vault of the note at an absolute path,
// and reports whether the file is one of the vault's notes.
func (v Vault) NotePath(file string) (string, bool) {
	if !IsMarkdown(file) {
		return "", false
	}
	real, err := filepath.EvalSymlinks(file)
	path, ok := below(v.real, real)
	// A folder that is linked into the vault belongs to it, unless it holds the vault.
	for _, root := range []string{v.Root, v.real} {
		if !ok {
			path, ok = below(root, file)
			ok = ok && (err != nil || !v.loops(path))
		}
	}
	if !ok || !IsMarkdown(path) || slices.ContainsFunc(strings.Split(path, "/"), ignored) {
		return "", false
	}
	if v.excludes(path, true) || v.templateFolders().hold(path) {
		return "", false
	}
	return path, true
}

// excludes reports whether a pattern covers a path or, if a link may be on the
// way to it, the place where it really is.
func (v Vault) excludes(path string, linked bool) bool {
	if len(v.Exclude) == 0 {
		return false
	}
	s := config.Settings{Exclude: v.Exclude}
	covered := s.ExcludesFile(v.env, v.Root, path)
	if covered || !linked {
		return covered
	}
	real, err := filepath.EvalSymlinks(v.Abs(path))
	return err == nil && real != v.Abs(path) && s.ExcludesFile(v.env, filepath.Dir(real), filepath.Base(real))
}

// loops reports whether a folder on the way to path is one above the vault.
func (v Vault) loops(path string) bool {
	for i := range len(path) {
		if path[i] != '/' {
			continue
		}
		real, err := filepath.EvalSymlinks(v.Abs(path[:i]))
		if err != nil || within(real, v.real) {
			return true
		}
	}
	return false
}

func below(folder, file string) (string, bool) {
	path, err := filepath.Rel(folder, file)
	return filepath.ToSlash(path), err == nil && filepath.IsLocal(path)
}

func within(folder, file string) bool {
	_, ok := below(folder, file)
	return ok
}

// ignored reports whether a file or folder of this name is no part of a vault.
func ignored(name string) bool {
	return strings.HasPrefix(name, ".") || name == "node_modules" || name == "graphify-out" || name == ReportName
}

// Fold is the form in which names, paths and tags are compared.
func Fold(name string) string { return norm.NFC.String(strings.ToLower(name)) }
