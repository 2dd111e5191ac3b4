// Package organize merges, detaches, renames and removes projects, for what
// cannot be told from their folders.
package organize

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"carryover/src/internal/curate/guard"
	"carryover/src/internal/project"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/datadir"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/words"
	"carryover/src/internal/secret"
	"carryover/src/internal/store"
	"carryover/src/internal/worker/queue"
)

// Plan is a change that has been checked, and that Apply makes.
type Plan struct {
	// What says it in words that follow "would", such as "rename project shop to store".
	What  string
	Apply func() error
}

// Open is the workspace of a project that has memory, given by its folder, name or id.
func Open(env config.Env, choice string) (*workspace.Workspace, error) {
	if strings.TrimSpace(choice) == "" {
		return nil, errors.New("give a project's folder, name or id; `carryover projects` lists them")
	}
	w, err := workspace.Choose(env, choice, false)
	if err != nil {
		return nil, err
	}
	if !w.Registry.Known(w.Project) {
		return nil, fmt.Errorf("%w: %s has no memory; `carryover projects` lists those that have", project.ErrUnknown, env.Abs(choice))
	}
	return w, nil
}

// describe names a project so that the user can tell it from a namesake.
func describe(w *workspace.Workspace) string {
	where := strings.Join(w.Registry.Folders(w.Project), ", ")
	if where == "" {
		where = "no folder"
	}
	return fmt.Sprintf("%s (%s; %s)", w.Project.Name, countMemories(w), where)
}

func countMemories(w *workspace.Workspace) string {
	const unknown = "its memory cannot be read"
	st, err := w.Open(&w.Own, false)
	if err != nil {
		return unknown
	}
	if st == nil {
		return "no memories"
	}
	count, err := st.Count(store.Filter{})
	if err != nil {
		return unknown
	}
	return words.Count(count, "memory")
}

// keepsItsRules refuses a change after which a project's memory would be under settings that protect it less.
func keepsItsRules(w, after *workspace.Workspace) error {
	if w.Settings.Broken != nil {
		return w.MayChange()
	}
	lost := after.Settings.LooserThan(w.Settings)
	if w.Excluded() && !after.Excluded() {
		lost = append(lost, "exclude")
	}
	if len(lost) > 0 {
		return fmt.Errorf("nothing was changed: what is set for %q would not apply to %q: %s. Set that in %s first",
			w.Project.Name, after.Project.Name, strings.Join(slices.Compact(lost), ", "), w.Env.SettingsFile())
	}
	return nil
}

// named is the workspace that a project would have under another name.
func named(w *workspace.Workspace, name string) *workspace.Workspace {
	renamed := w.Project
	renamed.Name = name
	return w.Other(renamed)
}

// maxNameBytes is what a folder's name can have.
const maxNameBytes = 255

// Rename gives a project another name. Its memory, id and key stay.
func Rename(w *workspace.Workspace, name string) (Plan, error) {
	name = strings.TrimSpace(name)
	plain := !project.IsPath(name) && !strings.ContainsFunc(name, unicode.IsControl) && !secret.Holds(name)
	if name == "" || len(name) > maxNameBytes || !plain {
		return Plan{}, fmt.Errorf("a project's name is one line of 1 to %d bytes, without slashes or secrets", maxNameBytes)
	}
	other, err := w.Registry.Find(name)
	if !errors.Is(err, project.ErrUnknown) && other.ID != w.Project.ID {
		return Plan{}, fmt.Errorf("another project is called %q; choose another name, or use `carryover projects merge`", name)
	}
	if err := keepsItsRules(w, named(w, name)); err != nil {
		return Plan{}, err
	}
	return Plan{
		What:  fmt.Sprintf("rename project %s to %s", describe(w), name),
		Apply: func() error { return w.Registry.Rename(w.Project, name) },
	}, nil
}

// withoutWorkers keeps the jobs that learn and back up from running meanwhile, or one would write a deleted project anew.
func withoutWorkers(w *workspace.Workspace, change func() error) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	release, err := queue.Hold(ctx, w.Env, queue.Quick, queue.Slow)
	if err != nil {
		return fmt.Errorf("nothing was changed; run this again when `carryover status` shows no jobs: %w", err)
	}
	err = change()
	release()
	if err != nil {
		return err
	}
	return w.WakeWorkers()
}

func deleteFiles(w *workspace.Workspace) error {
	if err := guard.Remove(w.Env, func(g guard.Guard) bool { return g.Project == w.Project.ID }); err != nil {
		w.Warnf("%v", err)
	}
	_ = w.Close() // a damaged database can be deleted too
	if err := datadir.RemoveProject(w.Env, w.Project.ID); err != nil {
		return fmt.Errorf("delete the files of project %s: %w", w.Project.Name, err)
	}
	for _, trouble := range w.Log.Troubles(w.Project.ID) {
		w.Log.Resolve(trouble.Area, w.Project.ID)
	}
	return nil
}

// Detach makes a project of one of a project's folders. It begins with a copy of the memory, unless empty is set.
func Detach(w *workspace.Workspace, empty bool) (Plan, error) {
	if err := w.MaySave(); err != nil {
		return Plan{}, err
	}
	alone := w.Registry.Detached(w.Project)
	remaining := slices.DeleteFunc(w.Registry.Folders(w.Project), func(dir string) bool { return dir == alone.Main })
	if len(remaining) == 0 && !w.Registry.IsNamed(w.Project) {
		return Plan{}, fmt.Errorf("%s is the only folder of project %s, so there is nothing to detach it from", alone.Main, w.Project.Name)
	}
	start := "a copy of that memory"
	if empty {
		start = "no memory"
	}
	apply := func() error {
		detached := w.Other(alone)
		defer detached.Close()
		if !empty {
			if err := detached.Inherit(); err != nil {
				return err
			}
		}
		if _, err := detached.Open(&detached.Own, true); err != nil {
			return fmt.Errorf("make the new project's database: %w", err)
		}
		if err := w.Registry.Detach(alone); err != nil {
			return err
		}
		return Separate(detached, w.Project.ID)
	}
	return Plan{What: fmt.Sprintf("detach %s from project %s, as a project with %s", alone.Main, describe(w), start), Apply: apply}, nil
}
