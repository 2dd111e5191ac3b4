package datadir

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"carryover/src/internal/project/config"
	"carryover/src/internal/project/textfile"
)

// Purge deletes all memory, backups, logs and cached binaries.
func Purge(env config.Env) error {
	if err := Check(env); err != nil {
		return err
	}
	if chosen(env) {
		ours, _ := scan(env)
		return remove(env, ours)
	}
	for _, dir := range []string{env.DataDir(), env.BackupDir()} {
		if err := os.RemoveAll(dir); err != nil {
			return fmt.Errorf("delete %s: %w", dir, err)
		}
	}
	RemoveIfEmpty(filepath.Dir(env.BackupDir()))
	return nil
}

// RemoveProject deletes a project's database and backup, with every copy that is kept beside them.
func RemoveProject(env config.Env, id string) error {
	folder := filepath.Join(env.DataDir(), "projects", id)
	backup := filepath.Join(env.BackupDir(), id+".db")
	ours, _ := scan(env)
	return remove(env, slices.DeleteFunc(ours, func(path string) bool {
		return filepath.Dir(path) != folder && !strings.HasPrefix(path, backup)
	}))
}

// halfWrittenAge is far longer than any file takes to write.
const halfWrittenAge = time.Hour

// Sweep removes the files of sessions older than sessionAge, and the half-written
// files of processes that were killed. What it cannot remove waits for the next time.
func Sweep(env config.Env, sessionAge time.Duration) {
	halfWritten := regexp.MustCompile(`\.(json|job|running|tsv|txt|safetensors)\d+$|\.new(-wal|-shm|-journal)?$`)
	sessions := filepath.Join(env.DataDir(), "sessions")
	ours, _ := scan(env)
	for _, path := range ours {
		age := halfWrittenAge
		if filepath.Dir(path) == sessions {
			age = sessionAge
		} else if !halfWritten.MatchString(path) {
			continue
		}
		info, err := os.Stat(path)
		if err == nil && env.Now().Sub(info.ModTime()) > age {
			_ = os.Remove(path)
		}
	}
}

// remove deletes files, and the folders, up to the data folder, that this leaves empty.
func remove(env config.Env, files []string) error {
	inside := env.DataDir() + string(filepath.Separator)
	var failures []error
	for _, path := range files {
		failures = append(failures, textfile.Remove(path))
		dir := filepath.Dir(path)
		for strings.HasPrefix(dir+string(filepath.Separator), inside) && RemoveIfEmpty(dir) {
			dir = filepath.Dir(dir)
		}
	}
	return errors.Join(failures...)
}

// RemoveIfEmpty removes an empty folder, and reports whether it did. It leaves a link to one alone: the user made it.
func RemoveIfEmpty(dir string) bool {
	info, err := os.Lstat(dir)
	return err == nil && info.IsDir() && os.Remove(dir) == nil
}
