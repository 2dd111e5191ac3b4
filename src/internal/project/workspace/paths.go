package workspace

import (
	"os"
	"path/filepath"
	"strings"
)

// FilePath gives a path as memories hold it: from the project's root if it is
// inside. A relative one is taken from the working folder if it exists there.
func (w *Workspace) FilePath(file string) string {
	abs := w.Env.Abs(file)
	relative := !filepath.IsAbs(file) && !strings.HasPrefix(file, "~")
	rel, inside := w.Project.Rel("", abs)
	if inside && w.Project.Root != "" && (!relative || FileSize(abs) >= 0) {
		return rel
	}
	if relative {
		return filepath.ToSlash(filepath.Clean(file))
	}
	return abs
}

// SessionsDir holds a small file or two for each recent session.
func SessionsDir(dataDir string) string { return filepath.Join(dataDir, "sessions") }

// FileSize is -1 for a file that is not there.
func FileSize(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return -1
	}
	return info.Size()
}
