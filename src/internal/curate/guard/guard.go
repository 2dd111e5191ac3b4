// Package guard keeps the patterns that the user has tied to rules, and matches
// tool calls against them.
//
// Guards live in one file of the data folder and in no database, so nothing that
// moves memories can carry one, and a hook sees that there is none with one system call.
package guard

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/goccy/go-json"

	"carryover/src/internal/project/config"
	"carryover/src/internal/project/textfile"
)

// Most bounds the guards on one machine, since each is tried at every tool call.
const Most = 500

// Guard ties one pattern to a memory.
type Guard struct {
	Memory string `json:"id"`
	// Project is the id of the project in which it holds, or empty for a personal memory's, which holds in all.
	Project string `json:"project,omitempty"`
	// Either Command or File is set.
	Command string `json:"command,omitempty"`
	File    string `json:"file,omitempty"`
	// Needs is the check that lets Command through, if it has passed since the session's last edit.
	Needs string `json:"needs,omitempty"`
	// Proposed marks the keeper's proposal, which stops nothing.
	Proposed bool `json:"proposed,omitempty"`
}

// String says what the guard watches.
func (g Guard) String() string {
	if g.Needs != "" {
		return "command " + g.Command + ", needs " + g.Needs
	}
	if g.Command != "" {
		return "command " + g.Command
	}
	return "file " + g.File
}

// HoldsIn reports whether the guard was set for a project.
func (g Guard) HoldsIn(project string) bool { return g.Project == "" || g.Project == project }

type contents struct {
	Guards []Guard `json:"guards"`
}

func fileOf(env config.Env) string { return filepath.Join(env.DataDir(), "guards.json") }

// backupOf is outside the data folder, so that the guards outlive a reinstall as their rules do.
func backupOf(env config.Env) string { return filepath.Join(env.BackupDir(), "guards.json") }

// Load reads the guards of every project that the user has set.
func Load(env config.Env) ([]Guard, error) {
	all, err := WithProposals(env)
	return slices.DeleteFunc(all, func(g Guard) bool { return g.Proposed }), err
}

// WithProposals reads those that the keeper has proposed too.
func WithProposals(env config.Env) ([]Guard, error) {
	const largest = 1 << 20
	text, err := textfile.Read(fileOf(env), largest)
	if errors.Is(err, fs.ErrNotExist) {
		text, err = textfile.Read(backupOf(env), largest)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var file contents
	if err == nil {
		err = json.Unmarshal([]byte(text), &file)
	}
	if err != nil {
		return nil, fmt.Errorf("the guards in %s cannot be read (%w); mend that file, or delete it and set them again", fileOf(env), err)
	}
	return file.Guards, nil
}

// Propose keeps a guard for the user to accept.
func Propose(env config.Env, g Guard) error {
	g.Proposed = true
	return Add(env, g)
}

// Add stores guards, but for those that are there already. Each takes the place of what was proposed for its rule.
func Add(env config.Env, guards ...Guard) error {
	return change(env, func(all []Guard) []Guard {
		for _, g := range guards {
			all = slices.DeleteFunc(all, func(old Guard) bool { return old.Proposed && old.Memory == g.Memory && old.Project == g.Project })
			if !slices.Contains(all, g) {
				all = append(all, g)
			}
		}
		return all
	})
}

// Remove deletes the guards that are unwanted.
func Remove(env config.Env, unwanted func(Guard) bool) error {
	return change(env, func(all []Guard) []Guard { return slices.DeleteFunc(all, unwanted) })
}

// Move gives one project's guards to another.
func Move(env config.Env, from, to string) error {
	return change(env, func(all []Guard) []Guard {
		for i := range all {
			if all[i].Project == from {
				all[i].Project = to
			}
		}
		return all
	})
}

// Follow gives a rule's guards to the one that supersedes it.
func Follow(env config.Env, from, to string) error {
	return change(env, func(all []Guard) []Guard {
		for i := range all {
			if all[i].Memory == from {
				all[i].Memory = to
			}
		}
		return all
	})
}

// BackUp writes the guards to their file and its backup, if one of the two is missing.
func BackUp(env config.Env) error {
	_, noFile := os.Stat(fileOf(env))
	_, noBackup := os.Stat(backupOf(env))
	if (noFile == nil) == (noBackup == nil) {
		return nil
	}
	return rewrite(env, slices.Clone)
}

// change edits the guards. An edit that changes nothing touches no file.
func change(env config.Env, edit func([]Guard) []Guard) error {
	all, err := WithProposals(env)
	if err != nil || slices.Equal(all, edit(slices.Clone(all))) {
		return err
	}
	return rewrite(env, edit)
}

// rewrite edits the latest guards while no other process can, and writes both files.
func rewrite(env config.Env, edit func([]Guard) []Guard) error {
	if err := os.MkdirAll(env.BackupDir(), 0o700); err != nil {
		return err
	}
	lock, err := textfile.Lock(context.Background(), fileOf(env)+".lock")
	if err != nil {
		return fmt.Errorf("lock the guards: %w", err)
	}
	defer lock.Close()
	all, err := WithProposals(env)
	if err != nil {
		return err
	}
	all = edit(all)
	if len(all) > Most {
		return fmt.Errorf("there can be %d guards at most; `carryover guard ID --off` removes some", Most)
	}
	if len(all) == 0 {
		return errors.Join(os.RemoveAll(backupOf(env)), os.RemoveAll(fileOf(env)))
	}
	return errors.Join(textfile.WriteJSON(fileOf(env), contents{all}), textfile.WriteJSON(backupOf(env), contents{all}))
}
