package learn

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"carryover/src/internal/agent"
	"carryover/src/internal/agent/known"
	"carryover/src/internal/project"
	"carryover/src/internal/project/workspace"
)

// Transcript is a file to learn from, with the project that it is for.
type Transcript struct {
	Path string
	Size int64
	agent.Head
	Project project.Project
}

// FilesIn lists the .jsonl files at or below a folder, and the .json files that are transcripts.
func FilesIn(dir string) (paths []string, err error) {
	// The slash makes the walk follow dir itself if it is a link.
	err = filepath.WalkDir(dir+string(filepath.Separator), func(path string, d fs.DirEntry, err error) error {
		path = strings.TrimSuffix(path, agent.Compressed)
		extension := strings.ToLower(filepath.Ext(path))
		if err == nil && !d.IsDir() && (extension == ".jsonl" || extension == ".json" && known.Claimed(path)) {
			paths = append(paths, path)
		}
		return err
	})
	return slices.Compact(paths), err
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
