package workspace

import (
	"path/filepath"
	"slices"
	"strings"

	"carryover/src/internal/memory"
)

// TouchesExcluded finds memories that were stored before an exclude came to cover them.
func (w *Workspace) TouchesExcluded(m memory.Memory) bool {
	excluded := w.ExcludedFiles(w.Project.Root)
	return excluded != nil && slices.ContainsFunc(m.Files, excluded)
}

// FilePath gives a path as memories hold it: from the project's root if it is
// inside. A relative one is taken from the working folder if it exists there.
func (w *Workspace) FilePath(file string) string {
	abs := w.Env.Abs(file)
	relative := !filepath.IsAbs(file) && !strings.HasPrefix(file, "~")
	if rel, inside := w.Project.Rel("", abs); inside && w.Project.Root != "" && (!relative || FileSize(abs) >= 0) {
		return rel
	}
	if relative {
		return filepath.ToSlash(filepath.Clean(file))
	}
	return abs
}

// SessionsDir holds a small file or two for each recent session.
func SessionsDir(dataDir string) string { return filepath.Join(dataDir, "sessions") }
