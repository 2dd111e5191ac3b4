package datadir

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"carryover/src/internal/project/config"
)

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
