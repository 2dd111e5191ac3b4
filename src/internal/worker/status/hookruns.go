package status

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"carryover/src/internal/project/config"
)

func hookRunFile(env config.Env, event string) string {
	return filepath.Join(env.DataDir(), "hooks", event)
}

// NoteHookRun records when a hook ran as a file's time, which is one system
// call. With create it makes the file if need be. Failure shows in status.
func NoteHookRun(env config.Env, event string, create bool) {
	path := hookRunFile(env, event)
	err := os.Chtimes(path, time.Time{}, env.Now())
	if !create || !errors.Is(err, fs.ErrNotExist) {
		return
	}
	err = os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		_ = os.WriteFile(path, nil, 0o600)
	}
}

// HookRun says when a hook last ran, in any project; zero if never.
type HookRun struct {
	Event string    `json:"event"`
	Last  time.Time `json:"last,omitzero"`
}

func hookRuns(env config.Env, events []string) []HookRun {
	runs := make([]HookRun, len(events))
	for i, event := range events {
		runs[i].Event = event
		info, err := os.Stat(hookRunFile(env, event))
		if err == nil {
			runs[i].Last = info.ModTime().UTC()
		}
	}
	return runs
}
