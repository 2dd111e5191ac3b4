package graph

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"carryover/src/internal/project/textfile"
	"carryover/src/internal/store/notes"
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
	// Gods are the best-connected notes, and Tags the most used facets. They
	// have a label and a degree, and the notes a path inside the vault.
	Gods, Tags []Node
	// Conventions have a label, a summary and a path inside the vault.
	Conventions []Node
	// RefreshDue asks the caller to start a Build, with Leave, in the background.
	RefreshDue bool
}

// snapshot is a briefing as a build leaves it, with the means to tell whether
// it still holds.
type snapshot struct {
	Briefing
	checked time.Time
	watched []vault.File
}

// Brief reads one small file and looks at a few dozen others, whatever the
// size of the vault. With no graph built it scans briefly for conventions.
func Brief(v vault.Vault, now time.Time) Briefing {
	s, err := readSnapshot(v)
	if err != nil || !exists(dataFile(v, databaseFile)) || !isCurrent(v) {
		return scan(v)
	}
	s.RefreshDue = now.Sub(s.checked).Abs() > recheck ||
		exists(dataFile(v, pendingFile)) || exists(dataFile(v, suspectFile)) ||
		slices.ContainsFunc(s.watched, func(was vault.File) bool {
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

// watch picks the top folders, the conventions and the latest notes.
func (s *snapshot) watch(all vault.Listing, now time.Time) {
	shown := map[string]bool{}
	for _, c := range s.Conventions {
		shown[c.Path] = true
	}
	slices.SortFunc(all.Notes, func(a, b vault.File) int { return cmp.Compare(b.Modified, a.Modified) })
	s.checked = now
	s.watched = slices.Clone(first(all.Folders, watchedFolders))
	for i, note := range all.Notes {
		if i < watchedNotes || shown[note.Path] {
			s.watched = append(s.watched, note)
		}
	}
}

// publish writes the briefing for the graph in store. A build passes what to
// watch from now on; otherwise that stays, and an unchanged file is left alone.
func publish(v vault.Vault, store *notes.Store, watch func(*snapshot)) error {
	s, err := readSnapshot(v)
	if err != nil && watch == nil {
		return raise(v, pendingFile)
	}
	before := s.encode()
	err = store.Read(func() error {
		var errs [3]error
		s.Gods, errs[0] = store.HubsOf(notes.Note, godCount)
		s.Tags, errs[1] = store.HubsOf(notes.Tag, briefedTags)
		s.Conventions, errs[2] = store.Conventions(maxConventions)
		return errors.Join(errs[:]...)
	})
	if err != nil {
		return fmt.Errorf("read the hubs and conventions: %w", err)
	}
	if watch != nil {
		watch(&s)
	}
	after := s.encode()
	if after == before {
		return nil
	}
	return textfile.Write(dataFile(v, briefingFile), []byte(after))
}

// The file has a record a line, with fields parted by tabs: what it is, two
// numbers, and a quoted path, label and summary. Setting up a JSON decoder
// would take longer than all the rest of Brief.
func (s snapshot) encode() string {
	var b strings.Builder
	record := func(what string, x, y int64, n Node) {
		fmt.Fprintf(&b, "%s\t%d\t%d\t%q\t%q\t%q\n", what, x, y, n.Path, n.Label, n.Summary)
	}
	for _, n := range s.Gods {
		record("god", int64(n.Degree), 0, Node{Path: n.Path, Label: n.Label})
	}
	for _, n := range s.Tags {
		record("tag", int64(n.Degree), 0, n)
	}
	for _, n := range s.Conventions {
		record("convention", 0, 0, n)
	}
	for _, f := range s.watched {
		record("watch", f.Size, f.Modified, Node{Path: f.Path})
	}
	record("checked", s.checked.Unix(), 0, Node{})
	return b.String()
}

func readSnapshot(v vault.Vault) (s snapshot, err error) {
	raw, err := os.ReadFile(dataFile(v, briefingFile))
	for line := range strings.Lines(string(raw)) {
		f := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		if len(f) != 6 {
			break
		}
		var n Node
		var x, y int64
		var errs [5]error
		x, errs[0] = strconv.ParseInt(f[1], 10, 64)
		y, errs[1] = strconv.ParseInt(f[2], 10, 64)
		n.Path, errs[2] = strconv.Unquote(f[3])
		n.Label, errs[3] = strconv.Unquote(f[4])
		n.Summary, errs[4] = strconv.Unquote(f[5])
		if errors.Join(errs[:]...) != nil {
			break
		}
		n.Degree = int(x)
		switch f[0] {
		case "god":
			s.Gods = append(s.Gods, n)
		case "tag":
			s.Tags = append(s.Tags, n)
		case "convention":
			s.Conventions = append(s.Conventions, n)
		case "watch":
			s.watched = append(s.watched, vault.File{Path: n.Path, Size: x, Modified: y})
		case "checked":
			s.checked = time.Unix(x, 0)
			return s, nil
		}
	}
	return snapshot{}, cmp.Or(err, errors.New("the briefing is cut short"))
}
