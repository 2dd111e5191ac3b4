package learn

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"carryover/src/internal/agent"
	"carryover/src/internal/agent/known"
	"carryover/src/internal/project"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/worker/queue"
)

// Transcript is a file to learn from, with the project that it is for.
type Transcript struct {
	Path string
	Size int64
	agent.Head
	Project project.Project
}

// FilesIn lists the .jsonl files at or below a folder, and the .json files that are transcripts.
func FilesIn(dir string) ([]string, error) {
	paths, err := agent.FilesIn(dir, ".jsonl", ".json")
	return slices.DeleteFunc(paths, func(path string) bool {
		return strings.EqualFold(filepath.Ext(path), ".json") && !known.Claimed(path)
	}), err
}

// Plan puts transcripts in time order and gives each its project: with here
// this one, and otherwise that of the folder in which its session started.
// Those that cannot be read, or that are excluded, are left out.
func Plan(w *workspace.Workspace, paths []string, here bool) (plan []Transcript, unreadable error) {
	listed := map[string]bool{}
	for _, path := range paths {
		listed[path] = true
	}
	targets := map[string]target{}
	for _, path := range paths {
		head, err := known.For(path).Head(path)
		if err != nil {
			unreadable = errors.Join(unreadable, err)
			continue
		}
		if listed[head.Parent] { // it is read as a part of that one
			continue
		}
		to, seen := targets[head.Dir]
		if !seen {
			to = targetOf(w, head.Dir, here)
			targets[head.Dir] = to
		}
		if to.refusal == nil {
			plan = append(plan, Transcript{Path: path, Size: agent.Size(path), Head: head, Project: to.project})
		} else if !seen {
			w.Warnf("skipped the sessions in %s: %v", cmp.Or(head.Dir, path), to.refusal)
		}
	}
	slices.SortStableFunc(plan, func(a, b Transcript) int { return cmp.Or(cmp.Compare(a.Project.ID, b.Project.ID), a.At.Compare(b.At)) })
	return plan, unreadable
}

// target is the project that gets the sessions of a folder, or why none may.
type target struct {
	project project.Project
	refusal error
}

func targetOf(w *workspace.Workspace, dir string, here bool) target {
	origin := w
	if dir != "" {
		origin = w.Other(workspace.ProjectAt(w.Env, w.Registry, dir))
	}
	switch {
	case !here:
		return target{origin.Project, origin.MaySave()}
	case origin.Excluded():
		return target{w.Project, origin.MaySave()}
	}
	return target{project: w.Project}
}

// ByProject splits a plan into the transcripts of each project.
func ByProject(plan []Transcript) (groups [][]Transcript) {
	for i, t := range plan {
		if i == 0 || t.Project.ID != plan[i-1].Project.ID {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], t)
	}
	return groups
}

// Bytes is the size of a plan's transcripts.
func Bytes(plan []Transcript) (total int64) {
	for _, t := range plan {
		total += t.Size
	}
	return total
}

// Unread is how many bytes of one project's transcripts an import would read.
func Unread(w *workspace.Workspace, group []Transcript) (total int64, err error) {
	other := w.Other(group[0].Project)
	defer other.Close()
	st, err := other.Open(&other.Own, false)
	if st == nil {
		return Bytes(group), err
	}
	for _, t := range group {
		cursor, err := st.Cursor(t.Path)
		if err != nil {
			return 0, err
		}
		if cursor.Partial {
			cursor.Read = 0
		}
		total += max(0, t.Size-cursor.Read)
	}
	return total, nil
}

// historyAsked is set once a project's earlier sessions have been looked for, to start its playbook from.
const historyAsked = "history for the playbook"

// historyDue is set while the worker first reads them, to the time by which it should be through.
const historyDue = "history due"

// History lists the clients' transcripts that may be this project's.
func History(w *workspace.Workspace) []string { return historyIn(w.Env, w.Project.Place().Dirs) }

// WholeHistory lists the transcripts of every client that has run on this machine.
func WholeHistory(env config.Env) []string { return historyIn(env, nil) }

func historyIn(env config.Env, dirs []string) (paths []string) {
	for _, adapter := range known.All() {
		paths = append(paths, adapter.History(env, dirs)...)
	}
	return paths
}

// Own keeps the planned transcripts that are this project's.
func Own(w *workspace.Workspace, plan []Transcript) []Transcript {
	return slices.DeleteFunc(plan, func(t Transcript) bool { return t.Dir == "" || t.Project.ID != w.Project.ID })
}

// AskForHistory has the worker learn the project's earlier sessions, the first
// time that it is called for a project. It reports whether there are any.
func AskForHistory(w *workspace.Workspace, current string) (bool, error) {
	st, err := w.Writable()
	if err != nil || !w.Settings.AutoImportHistory {
		return false, err
	}
	asked, err := st.Fact(historyAsked)
	if err != nil || asked != "" {
		return false, err
	}
	earlier := slices.ContainsFunc(known.All(), func(adapter agent.Adapter) bool {
		return slices.ContainsFunc(adapter.History(w.Env, w.Project.Place().Dirs), func(path string) bool { return path != current })
	})
	imported, err := st.Undigested()
	if err != nil {
		return false, err
	}
	if earlier && st.NothingRead() {
		const longest = 10 * time.Minute // should the worker never get to the end
		if err := st.SetFact(historyDue, w.Env.Now().Add(longest).Format(time.RFC3339)); err != nil {
			return false, err
		}
	}
	if earlier || len(imported) > 0 {
		if err := w.Later(w.Job(queue.JobHistory)); err != nil {
			return false, err
		}
	}
	return earlier, st.SetFact(historyAsked, "1")
}

// ReadingHistory reports whether the worker is first reading the earlier sessions, so that the latest may still be missing.
func ReadingHistory(w *workspace.Workspace) bool {
	if w.Own.Store == nil {
		return false
	}
	fact, _ := w.Own.Store.Fact(historyDue) // in doubt it is not
	due, err := time.Parse(time.RFC3339, fact)
	return err == nil && w.Env.Now().Before(due)
}

// HistoryIsRead notes that the worker is through with them.
func HistoryIsRead(w *workspace.Workspace) error {
	st, err := w.Store()
	if st == nil {
		return err
	}
	return st.SetFact(historyDue, "")
}
