// Package datadir knows which files in the data folder are carryover's, and is
// the one place that deletes them in bulk. CARRYOVER_HOME may name a folder that
// also holds the user's own files, so there a name alone is seldom proof.
package datadir

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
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
