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
	"carryover/src/internal/curate/exchange"
	"carryover/src/internal/curate/peers"
	"carryover/src/internal/memory"
	"carryover/src/internal/project"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
)

// Moved is what became of another tool's memories in one project.
type Moved struct {
	Project string `json:"project"`
	// Dir is empty if no folder could be found for the project's name.
	Dir string `json:"dir"`
	Imported
}

// MoveIn stores another tool's memories, each in its own project, and adds
// those that it leaves out to the source's count. With here, the user has named
// this project: it gets the source's only project, or the one of its name.
func MoveIn(w *workspace.Workspace, source *peers.Source, here bool, opts ImportOptions) (moved []Moved, err error) {
	homes := homes(w, source.Items)
	if here {
		homes, err = onlyHere(w.Project, homes)
		if err != nil {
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
		_, refused := store.Admit(m)
		if refused != nil {
			source.Skipped[strings.TrimPrefix(refused.Error(), store.ErrRefused.Error()+": ")]++
			continue
		}
		if byProject[p.ID] == nil {
			projects = append(projects, p)
		}
		byProject[p.ID] = append(byProject[p.ID], m)
	}
	for _, p := range projects {
		other := w.Other(p)
		imported, failed := importUnforgotten(other, byProject[p.ID], opts)
		switch {
		case failed == nil:
			moved = append(moved, Moved{Project: p.Name, Dir: p.Root, Imported: imported})
		case errors.Is(failed, workspace.ErrNotRecording) && !here && other.Settings.Broken == nil:
			source.Skipped["mode or exclude covers "+p.Name] += len(byProject[p.ID])
		default:
			err = errors.Join(err, failed)
		}
		err = errors.Join(err, other.Close())
	}
	return moved, err
}

// importUnforgotten leaves out what other tools made of sessions that were forgotten here.
func importUnforgotten(w *workspace.Workspace, memories []memory.Memory, opts ImportOptions) (Imported, error) {
	st, err := w.Open(&w.Own, false)
	if err != nil {
		return Imported{}, err
	}
	var kept []exchange.Memory
	for _, m := range memories {
		forgotten := false
		if st != nil && !opts.Force {
			forgotten, err = st.SessionForgotten(m.SessionID)
		}
		if err != nil {
			return Imported{}, err
		}
		if !forgotten {
			kept = append(kept, exchange.Memory{Memory: m})
		}
	}
	imported, err := Import(w, exchange.Content{Memories: kept}, opts)
	imported.Forgotten += len(memories) - len(kept)
	return imported, err
}

// inside gives files from the project's root, on this machine or the one they were noted on.
func inside(files []string, roots ...string) []string {
	relative := slices.Clone(files)
	for i, file := range files {
		for _, root := range roots {
			rest, ok := strings.CutPrefix(file, root)
			if ok && root != "" && len(rest) > 1 && (rest[0] == '/' || rest[0] == '\\') {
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
		_, seen := homes[theirs]
		if seen {
			continue
		}
		homes[theirs] = project.Project{}
		info, err := os.Stat(theirs.Dir)
		if err == nil && info.IsDir() && filepath.IsAbs(theirs.Dir) {
			// A tool that was started in the home folder notes that for every project.
			p := w.Registry.At(project.Locate(theirs.Dir))
			if p.InGit() || strings.EqualFold(p.Name, theirs.Name) {
				homes[theirs] = p
				located[theirs.Name] = append(located[theirs.Name], p)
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
		barred, ok := excluded[theirs.Name]
		if ok {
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
		dir := peers.SessionFolder(filepath.Join(claude.HistoryDir(w.Env), folder.Name()))
		if dir != "" {
			projects = append(projects, w.Registry.At(project.Locate(dir)))
		}
	}
	return projects
}

func onlyHere(here project.Project, homes map[peers.Project]project.Project) (map[peers.Project]project.Project, error) {
	names := map[string]bool{}
	for theirs := range homes {
		if theirs.Name != "" {
			names[theirs.Name] = true
		}
	}
	chosen := map[peers.Project]project.Project{}
	for theirs, ours := range homes {
		if len(names) <= 1 || strings.EqualFold(theirs.Name, here.Name) || ours.ID == here.ID && theirs.Name != "" {
			chosen[theirs] = here
		}
	}
	if len(chosen) == 0 && len(homes) > 0 {
		return nil, fmt.Errorf("it holds several projects (%s) and none is called %s; leave out --project to import each into its own",
			memory.OneLine(strings.Join(slices.Sorted(maps.Keys(names)), ", ")), here.Name)
	}
	return chosen, nil
}
