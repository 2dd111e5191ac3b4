package web

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"slices"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/project"
	"carryover/src/internal/project/workspace"
)

type projectList struct {
	Projects []workspace.ProjectInfo `json:"projects"`
	// Default is the id of the project that a request gets if it names none.
	Default string `json:"default"`
}

// shown lists the projects that the viewer offers: the one it was started in, and those that are not off.
func shown(w *workspace.Workspace, startedIn string) []project.Project {
	return slices.DeleteFunc(w.Registry.All(), func(p project.Project) bool {
		return p.ID != startedIn && w.Other(p).MayReadFromOutside() != nil
	})
}

func (v *Viewer) projects(c *call) (projectList, error) {
	list := projectList{Projects: []workspace.ProjectInfo{}, Default: v.first}
	if v.first == v.home.ID && !c.Registry.Known(project.Project{ID: v.home.ID}) {
		list.Projects = append(list.Projects, v.home)
	}
	for _, p := range shown(c.Workspace, v.home.ID) {
		list.Projects = append(list.Projects, c.InfoOf(p))
	}
	return list, nil
}

// likeliest is the id of the project that someone most likely wants to see:
// this one, or from a folder that is no project, the one last written to.
func likeliest(w *workspace.Workspace) string {
	id := w.Project.ID
	if w.Project.InGit() || w.Registry.Known(w.Project) {
		return id
	}
	var latest time.Time
	for _, p := range shown(w, id) {
		info, err := os.Stat(p.Database(w.Env))
		if err == nil && info.ModTime().After(latest) {
			id = p.ID
			latest = info.ModTime()
		}
	}
	return id
}

// open takes only the id of a listed project, never a folder or a name.
func (v *Viewer) open(id string) (*workspace.Workspace, error) {
	id = cmp.Or(id, v.first)
	home, err := workspace.Choose(v.env, v.choice, false)
	if err != nil || id == v.home.ID {
		return home, err
	}
	p, err := home.Registry.Find(id)
	if err != nil || p.ID != id {
		return nil, problem{http.StatusNotFound, "no_project", fmt.Sprintf("no project has the id %q; choose another", memory.Clip(id, 80))}
	}
	w := home.Other(p)
	if err := w.MayReadFromOutside(); err != nil {
		return nil, problem{http.StatusNotFound, "no_project", err.Error() + "; to see it, run `carryover web` in its folder"}
	}
	return w, nil
}
