package graph

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"carryover/src/internal/project/textfile"
	"carryover/src/internal/vault"
)

const (
	maxConventions = 60
	briefedTags    = 8
	// Editing a file in place changes no folder, so only a walk can tell that
	// nothing changed. A hook looks at the likeliest places itself, and asks
	// for a walk in the background if the last one is older than recheck.
	watchedFolders = 24
	watchedNotes   = 40
	recheck        = time.Minute
	// scanTime bounds the search for conventions while there is no graph.
	scanTime = 25 * time.Millisecond
)

// Briefing is what a session hears of the vault when it starts.
type Briefing struct {
	// Gods are the best-connected notes, and Tags the most used facets.
	Gods, Tags []Node
	// Conventions have a label, a summary and a path inside the vault.
	Conventions []Node
	// RefreshDue asks the caller to start a Build, with Leave, in the background.
	RefreshDue bool
}

// snapshot is a briefing as a build leaves it, with the means to tell whether it still holds.
type snapshot struct {
	Briefing
	// Checked is when the vault was last listed, and Verified when every note was last read.
	Checked, Verified time.Time
	Watched           []vault.File
}

// Brief reads one small file and looks at a few dozen others, whatever the
// size of the vault. With no graph built it scans briefly for conventions.
func Brief(v vault.Vault, now time.Time) Briefing {
	var s snapshot
	if !s.read(v) || !has(v, databaseFile) || !isCurrent(v) {
		return scan(v)
	}
	s.RefreshDue = now.Sub(s.Checked).Abs() > recheck || has(v, pendingFile) || has(v, suspectFile) ||
		slices.ContainsFunc(s.Watched, func(was vault.File) bool {
			is, err := v.Stat(was.Path)
			return err != nil || is != was
		})
	return s.Briefing
}

func scan(v vault.Vault) Briefing {
	ctx, cancel := context.WithTimeout(context.Background(), scanTime)
	defer cancel()
	b := Briefing{RefreshDue: true}
	for _, note := range v.Conventions(ctx) {
		b.Conventions = append(b.Conventions, Node{Label: note.Title, Path: note.Path, Summary: note.Gist()})
	}
	slices.SortFunc(b.Conventions, func(a, b Node) int { return strings.Compare(a.Path, b.Path) })
	b.Conventions = first(b.Conventions, maxConventions)
	return b
}

// survey picks the hubs, and what to watch: the top folders and the latest notes.
func survey(g *Graph, all vault.Listing) snapshot {
	tags := hubsFirst(g.where(func(n Node) bool { return n.Kind == Tag && !n.routine() }))
	slices.SortFunc(all.Notes, func(a, b vault.File) int { return cmp.Compare(b.Modified, a.Modified) })
	watched := slices.Concat(first(all.Folders, watchedFolders), first(all.Notes, watchedNotes))
	return snapshot{Briefing: Briefing{Gods: g.Gods(), Tags: first(tags, briefedTags)}, Watched: watched}
}

// publish writes a snapshot, with the conventions that the index has now.
func (x *Index) publish(s snapshot) error {
	conventions, err := x.store.Conventions(maxConventions)
	if err != nil {
		return fmt.Errorf("read the conventions: %w", err)
	}
	s.Conventions = nil
	for _, f := range conventions {
		s.Conventions = append(s.Conventions, noteNode(f))
		if !slices.ContainsFunc(s.Watched, func(w vault.File) bool { return w.Path == f.Path }) {
			s.Watched = append(s.Watched, vault.File{Path: f.Path, Size: f.Size, Modified: f.Modified})
		}
	}
	return textfile.WriteJSON(dataFile(x.vault, briefingFile), s)
}

func (s *snapshot) read(v vault.Vault) bool { return textfile.ReadJSON(dataFile(v, briefingFile), s) }
