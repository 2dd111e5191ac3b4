// Package datadir knows which files in the data folder are carryover's, and is
// the one place that deletes them in bulk. CARRYOVER_HOME may name a folder that
// also holds the user's own files, so there a name alone is seldom proof.
package datadir

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"carryover/src/internal/project/config"
)

// kind is one kind of file that carryover writes.
type kind struct {
	// folder is a glob, from the data folder. Below "backup" it is from the backup folder.
	folder string
	// name is a regular expression for the file's own name, and beside for what may follow it.
	name, beside string
	// isOurs checks that carryover wrote the file. It is given the path without what beside matched.
	isOurs func(path string) bool
}

// What follows a file's name while it is being replaced, or in the files that belong to a database.
const (
	replacing  = `(\d{5,})?`
	ofDatabase = `(\.before-v\d+)?(\.new|\.damaged-[\d.-]+)?(-wal|-shm|-journal|\.lock)?`
)

// layout lists all that carryover writes. ID stands for a memory.NewID.
func layout() []kind {
	const hooks = "session-(start|end)|user-prompt-submit|(pre|post)-tool-use(-failure)?|stop|pre-compact|subagent-start"
	return []kind{
		{".", `projects\.json`, replacing, isOurRegistry},
		{".", `guards\.json`, replacing, startsWith(`{"guards":`)},
		{".", `(projects\.json|guards\.json|sessions|summarizer)\.lock`, "", isEmpty},
		{".", `calls\.db`, ofDatabase, hasLock},
		{"personal", `memory\.db`, ofDatabase, isMemoryDatabase},
		{"projects/*-ID", `memory\.db`, ofDatabase, isMemoryDatabase},
		{"projects/*-ID", `project\.json`, "", startsWith(`{"id":"`)},
		{"backup", `projects\.json`, replacing, isOurRegistry},
		{"backup", `guards\.json`, replacing, startsWith(`{"guards":`)},
		{"backup", `personal\.db`, ofDatabase, isMemoryDatabase},
		{"backup", `.+-ID\.db`, ofDatabase, isProjectBackup},
		{"queue/*", `.+-ID\.(job|running)`, replacing, startsWith(`{"lane":"`)},
		{"queue/quick", "lock", "", isEmpty},
		{"queue/slow", "lock", "", isEmpty},
		{"queue/model", "lock", "", isEmpty},
		{"sync", `state\.json`, replacing, startsWith(`{"writer":"`)},
		{"sync", "lock", "", isEmpty},
		{"vaults/ID", `graph\.db`, ofDatabase, hasLock},
		{"vaults/ID", `briefing\.(?:json|tsv)|exclude\.txt`, replacing, isBesideGraph},
		{"vaults/ID", `pending|suspect|\w+\.lock`, "", isEmpty},
		{"sessions", `ID`, "", startsWith("plugin\n", "settings\n", "user\n", "project\n", "local\n")},
		{"sessions", `ID\.notes`, "", isBesideClaim},
		{"sessions", `ID\.passed`, "", startsWith(`{"edits":`)},
		{"hooks", hooks, "", isEmpty},
		{"trouble", `ID\.json`, replacing, startsWith(`{"area":"`)},
		{"carryover-models/*", `model\.safetensors|vocab\.txt`, replacing, isNamedForUs},
		{"logs", `carryover(-\d{4}-[\dT.-]+)?\.log`, "", isNamedForUs},
		{"bin/carryover-[0-9]*-*", `carryover(\.exe)?|lock|failed|log|told-\w+`, "", isNamedForUs},
	}
}

// chosen reports whether the user chose the data folder. The usual one is named
// for carryover and holds nothing else.
func chosen(env config.Env) bool { return env.Getenv("CARRYOVER_HOME") != "" }

// scan finds the files that have a name from the layout, and tells ours from the others.
func scan(env config.Env) (ours, others []string) {
	idGlob := "*"
	idPattern := `[^.]+`
	if chosen(env) {
		idGlob = strings.Repeat("[0-9a-v]", 10)
		idPattern = "[0-9a-v]{10}"
	}
	for _, k := range layout() {
		root := env.DataDir()
		glob := strings.ReplaceAll(k.folder, "ID", idGlob) + "/*"
		if k.folder == "backup" {
			root = env.BackupDir()
			glob = "*"
		}
		name := regexp.MustCompile("^(" + strings.ReplaceAll(k.name, "ID", idPattern) + ")" + k.beside + "$")
		found, _ := fs.Glob(os.DirFS(root), strings.TrimPrefix(glob, "./")) // it fails only for a malformed pattern
		for _, rel := range found {
			path := filepath.Join(root, rel)
			parts := name.FindStringSubmatch(filepath.Base(path))
			if parts == nil {
				continue
			}
			if isRegular(path) && (!chosen(env) || k.proves(path, parts[1])) {
				ours = append(ours, path)
			} else {
				others = append(others, path)
			}
		}
	}
	return ours, others
}

// proves judges a database's companions by the database, and any other file by itself.
func (k kind) proves(path, name string) bool {
	if k.beside == ofDatabase {
		return k.isOurs(filepath.Join(filepath.Dir(path), name))
	}
	halfWritten := filepath.Base(path) != name
	return k.isOurs(path) || halfWritten && isEmpty(path)
}

// Check refuses a data folder that belongs to something else: one that has
// another's file where carryover would write, or that has files named like
// carryover's and no memory. A folder may be shared with files of other names.
func Check(env config.Env) error {
	if !chosen(env) {
		return nil
	}
	data := env.DataDir()
	registry := filepath.Join(data, "projects.json")
	for _, place := range []struct {
		path   string
		isOurs func(string) bool
	}{
		{registry, isOurRegistry},
		{filepath.Join(env.BackupDir(), "projects.json"), isOurRegistry},
		{filepath.Join(env.BackupDir(), "personal.db"), isMemoryDatabase},
		{filepath.Join(data, "personal", "memory.db"), isMemoryDatabase},
		{filepath.Join(data, "calls.db"), hasLock},
	} {
		if exists(place.path) && !place.isOurs(place.path) {
			return refusal(data, place.path)
		}
	}
	if exists(registry) {
		return nil
	}
	ours, others := scan(env)
	// A file that another carryover has only just created is still empty, or already gone.
	others = slices.DeleteFunc(others, func(path string) bool { return isEmpty(path) || !exists(path) })
	holdsMemory := slices.ContainsFunc(ours, func(path string) bool { return filepath.Ext(path) == ".db" })
	if len(others) > 0 && !holdsMemory {
		return refusal(data, others[0])
	}
	return nil
}

func refusal(data, file string) error {
	return fmt.Errorf("%s is not carryover's folder, and is left as it is: carryover did not make %s. "+
		"Set CARRYOVER_HOME to a folder of its own, such as %s", data, file, filepath.Join(data, "carryover"))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
