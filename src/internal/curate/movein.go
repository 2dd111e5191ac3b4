package curate

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"carryover/src/internal/agent/claude"
	"carryover/src/internal/config"
	"carryover/src/internal/exchange"
	"carryover/src/internal/learn"
	"carryover/src/internal/memory"
	"carryover/src/internal/peers"
	"carryover/src/internal/project"
	"carryover/src/internal/store"
	"carryover/src/internal/workspace"
)

// Moved is what became of another tool's memories in one project.
type Moved struct {
	Project string `json:"project"`
	// Dir is empty if no folder could be found for the project's name.
	Dir string `json:"dir"`
	Taken
}

// MoveIn stores another tool's memories, each in its own project, and adds
// those that it leaves out to the source's count. With here, the user has named
// this project: it gets the source's only project, or the one of its name.
func MoveIn(w *workspace.Workspace, source *peers.Source, here bool, opts TakeOptions) (moved []Moved, err error) {
	homes := homes(w, source.Items)
	if here {
		if homes, err = onlyHere(w, homes); err != nil {
			return nil, err
		}
	}
	var projects []project.Project
	byProject := map[string][]memory.Memory{}
	for _, item := range source.Items {
		p, wanted := homes[item.Home]
		if !wanted {
			source.Skipped["of another project"]++
			continue
		}
		m := item.Memory
		m.Files = inside(m.Files, item.Home.Dir, p.Root)
		if _, refused := store.Admit(m); refused != nil {
			source.Skipped[strings.TrimPrefix(refused.Error(), store.ErrRefused.Error()+": ")]++
			continue
		}
		if byProject[p.ID] == nil {
			projects = append(projects, p)
		}
		byProject[p.ID] = append(byProject[p.ID], m)
	}
	for _, p := range projects {
		o := w.Other(p)
		memories, failed := unforgotten(o, byProject[p.ID], opts.Force)
		result := Moved{Project: p.Name, Dir: p.Root}
		if failed == nil {
			result.Taken, failed = Take(o, exchange.Content{Memories: memories}, opts)
			result.Forgotten += len(byProject[p.ID]) - len(memories)
		}
		if errors.Is(failed, workspace.ErrNotRecording) && !here && o.Settings.Broken == nil {
			source.Skipped["mode or exclude covers "+p.Name] += len(byProject[p.ID])
			failed = nil
		} else if failed == nil {
			moved = append(moved, result)
		}
		err = errors.Join(err, failed, o.Close())
	}
	return moved, err
}

// unforgotten leaves out what other tools made of sessions that were forgotten here.
func unforgotten(w *workspace.Workspace, memories []memory.Memory, force bool) ([]memory.Memory, error) {
	st, err := w.Open(&w.Own, false)
	if st == nil || force {
		return memories, err
	}
	kept := slices.DeleteFunc(slices.Clone(memories), func(m memory.Memory) bool {
		gone, failed := st.SessionForgotten(m.SessionID)
		err = errors.Join(err, failed)
		return gone
	})
	return kept, err
}

// inside gives files from the project's root, on this machine or the one they were noted on.
func inside(files []string, roots ...string) []string {
	relative := slices.Clone(files)
	for i, file := range files {
		for _, root := range roots {
			if rest, ok := strings.CutPrefix(file, root); ok && root != "" && len(rest) > 1 && (rest[0] == '/' || rest[0] == '\\') {
				relative[i] = strings.ReplaceAll(rest[1:], `\`, "/")
			}
		}
	}
	return relative
}

// homes finds our project for each of theirs. Most records name no folder, so
// one that does speaks for the others of its name.
func homes(w *workspace.Workspace, items []peers.Item) map[peers.Project]project.Project {
	homes := map[peers.Project]project.Project{}
	located := map[string][]project.Project{}
	excluded := map[string]project.Project{}
	var unlocated []peers.Project
	for _, item := range items {
		theirs := item.Home
		if _, seen := homes[theirs]; seen {
			continue
		}
		homes[theirs] = project.Project{}
		if info, err := os.Stat(theirs.Dir); err == nil && info.IsDir() && filepath.IsAbs(theirs.Dir) {
			// A tool that was started in the home folder notes that for every project.
			if p := w.Registry.At(project.Locate(theirs.Dir)); p.InGit() || strings.EqualFold(p.Name, theirs.Name) {
				homes[theirs], located[theirs.Name] = p, append(located[theirs.Name], p)
				continue
			}
		}
		// The exclude setting may know a project only by a folder that is gone.
		if theirs.Dir != "" && w.Settings.Excludes(w.Env, config.Place{Name: theirs.Name, Dirs: []string{theirs.Dir}}) {
			excluded[theirs.Name] = w.Registry.At(project.Locate(theirs.Dir))
		}
		unlocated = append(unlocated, theirs)
	}
	here := func() []project.Project { return []project.Project{w.Project} }
	history := sync.OnceValue(func() []project.Project { return projectsWithHistory(w) })
	for _, theirs := range unlocated {
		p, ok := onlyOne(located[theirs.Name])
		for _, candidates := range []func() []project.Project{here, w.Registry.All, history} {
			if !ok {
				p, ok = onlyOne(slices.DeleteFunc(slices.Clone(candidates()), func(p project.Project) bool {
					return p.Root == "" || !strings.EqualFold(p.Name, theirs.Name)
				}))
			}
		}
		if theirs.Name == "" {
			p = w.Project
		} else if !ok {
			p = w.Registry.Named(theirs.Name, project.Checkout{})
		}
		if barred, ok := excluded[theirs.Name]; ok {
			p = barred
		}
		homes[theirs] = p
	}
	return homes
}

func onlyOne(projects []project.Project) (project.Project, bool) {
	if len(projects) == 0 || slices.ContainsFunc(projects, func(p project.Project) bool { return p.ID != projects[0].ID }) {
		return project.Project{}, false
	}
	return projects[0], true
}

// projectsWithHistory lists the projects in which Claude Code has been used.
func projectsWithHistory(w *workspace.Workspace) (projects []project.Project) {
	folders, _ := os.ReadDir(claude.HistoryDir(w.Env)) // there may be no history
	for _, folder := range folders {
		paths, _ := learn.JSONLFiles(filepath.Join(claude.HistoryDir(w.Env), folder.Name()))
		for _, path := range paths {
			if head, err := (claude.Code{}).Head(path); err == nil && head.Dir != "" {
				projects = append(projects, w.Registry.At(project.Locate(head.Dir)))
				break
			}
		}
	}
	return projects
}

func onlyHere(w *workspace.Workspace, homes map[peers.Project]project.Project) (map[peers.Project]project.Project, error) {
	names := map[string]bool{}
	for theirs := range homes {
		if theirs.Name != "" {
			names[theirs.Name] = true
		}
	}
	chosen := map[peers.Project]project.Project{}
	for theirs, ours := range homes {
		if len(names) <= 1 || strings.EqualFold(theirs.Name, w.Project.Name) || ours.ID == w.Project.ID && theirs.Name != "" {
			chosen[theirs] = w.Project
		}
	}
	if len(chosen) == 0 && len(homes) > 0 {
		return nil, fmt.Errorf("it holds several projects (%s) and none is called %s; leave out --project to import each into its own",
			memory.OneLine(strings.Join(slices.Sorted(maps.Keys(names)), ", ")), w.Project.Name)
	}
	return chosen, nil
}
