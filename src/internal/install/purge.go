package install

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"carryover/src/internal/config"
)

// ourFiles is what carryover writes in its data folder. ID stands for a
// memory.NewID, and digits end the name of a file that is being replaced.
var ourFiles = []string{
	"queue/*/*-ID.job*", "queue/*/*-ID.running*", "queue/quick/lock", "queue/slow/lock", "queue/model/lock",
	"projects.json", "projects.json[0-9]*", "projects.json.lock", "projects/*-ID/memory.db*", "personal/memory.db*",
	"backup/projects.json", "backup/projects.json[0-9]*", "backup/*-ID.db*", "backup/personal.db*", "calls.db*", "summarizer.lock",
	"vaults/ID/graph.db*", "vaults/ID/briefing.tsv*", "vaults/ID/exclude.txt*", "vaults/ID/pending", "vaults/ID/suspect", "vaults/ID/*.lock",
	"sessions/ID", "sessions/ID.notes", "sessions.lock", "trouble/ID.json*", "logs/carryover*.log",
	"bin/carryover-[0-9]*-unix/*", "bin/carryover-[0-9]*-darwin/*", "bin/carryover-[0-9]*-windows/*",
}

// Purge deletes all memory, backups, logs and cached binaries.
func Purge(env config.Env) error {
	if env.Getenv("CARRYOVER_HOME") == "" { // both folders are named for us, and hold nothing else
		err := errors.Join(os.RemoveAll(env.DataDir()), os.RemoveAll(env.BackupDir()))
		removeIfEmpty(filepath.Dir(env.BackupDir()))
		return err
	}
	// The user chose this folder, and may keep other things in it.
	data := env.DataDir()
	patterns := ourFiles[:len(ourFiles):len(ourFiles)]
	for _, e := range events {
		patterns = append(patterns, "hooks/"+e.argument)
	}
	var errs []error
	for _, pattern := range patterns {
		names, err := fs.Glob(os.DirFS(data), strings.ReplaceAll(pattern, "ID", strings.Repeat("[0-9a-v]", 10)))
		errs = append(errs, err)
		for _, name := range names {
			errs = append(errs, removeFile(data, filepath.FromSlash(name)))
		}
	}
	return errors.Join(errs...)
}

// removeFile also removes the folders, up to root, that the file leaves empty.
func removeFile(root, name string) error {
	path := filepath.Join(root, name)
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return err
	}
	if err := os.Remove(path); err != nil {
		return err
	}
	for path != root {
		path = filepath.Dir(path)
		if !removeIfEmpty(path) {
			break
		}
	}
	return nil
}

// removeIfEmpty leaves a link to a folder alone: the user made it.
func removeIfEmpty(dir string) bool {
	info, err := os.Lstat(dir)
	return err == nil && info.IsDir() && os.Remove(dir) == nil
}
