package jobs

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"carryover/src/internal/workspace"
)

// leftoverAge is far longer than any file takes to write.
const leftoverAge = time.Hour

// sweep removes the files of old sessions, and the half-written files of
// processes that were killed. What it cannot remove waits for the next upkeep.
func sweep(w *workspace.Workspace) {
	// The temporary names of textfile.Write and of sqlite.Replace.
	leftover := regexp.MustCompile(`\.(json|job|running|tsv)\d+$|\.db(\.before-v\d+)?\.new(-wal|-shm|-journal)?$`)
	data := w.Env.DataDir()
	// CARRYOVER_HOME may name a folder that also holds the user's own files, so
	// only the places that carryover writes to are looked at.
	ours := os.DirFS(data)
	var paths []string
	for _, pattern := range []string{"projects.json*", "sessions/*", "trouble/*", "queue/*/*", "personal/*", "projects/*/*", "vaults/*/*"} {
		found, _ := fs.Glob(ours, pattern)
		for _, name := range found {
			paths = append(paths, filepath.Join(data, name))
		}
	}
	_ = filepath.WalkDir(w.Env.BackupDir(), func(path string, _ fs.DirEntry, err error) error {
		paths = append(paths, path)
		return err
	})
	for _, path := range paths {
		age := leftoverAge
		if filepath.Dir(path) == workspace.SessionsDir(data) {
			age = ledgerAge
		} else if !leftover.MatchString(path) {
			continue
		}
		if info, err := os.Stat(path); err == nil && w.Env.Now().Sub(info.ModTime()) > age {
			_ = os.Remove(path)
		}
	}
}
