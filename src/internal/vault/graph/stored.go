package graph

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/search/words"
	"carryover/src/internal/store/notes"
	"carryover/src/internal/vault"
)

// NoteIDPrefix starts the id of every note, as a node and as a memory.
const NoteIDPrefix = "note-"

// NoteID is the id of the note at a path inside the vault.
func NoteID(path string) string { return NoteIDPrefix + memory.NewID(path) }

// stored is the graph in a vault's database.
type stored struct {
	*notes.Store
	vault vault.Vault
}

func (s *stored) Read(fn func() error) error { return noticed(s.vault, s.Store.Read(fn)) }

// gods are notes, as Graphify's are things with a source. A broad tag would
// otherwise push out every note.
func (s *stored) gods() ([]Node, error) { return s.HubsOf(notes.Note, godCount) }

func (s *stored) detours() (tags, routine []int64, err error) {
	tags, tagsErr := s.Rows(notes.Tag, false)
	scopes, scopesErr := s.Rows(notes.Tag, true)
	journal, journalErr := s.Rows(notes.Journal, true)
	return tags, append(scopes, journal...), errors.Join(tagsErr, scopesErr, journalErr)
}

func (s *stored) called(name string) ([]Node, error) {
	inside, isNote := s.vault.NotePath(name)
	if isNote && filepath.IsAbs(name) {
		name = inside
	}
	name = strings.TrimSuffix(strings.TrimPrefix(name, "[["), "]]")
	for _, lookUp := range []func() ([]Node, error){
		func() ([]Node, error) { return s.NodeByID(name) },
		func() ([]Node, error) { return s.NodeByID(NoteID(name)) },
		func() ([]Node, error) { return s.endingIn(name, true) },
		func() ([]Node, error) { return s.Aliased(vault.Fold(name)) },
		func() ([]Node, error) { return s.NodeByID(tagNode(vault.Fold(strings.TrimPrefix(name, "#"))).ID) },
		func() ([]Node, error) { return s.endingIn(name, false) },
	} {
		found, err := lookUp()
		if len(found) > 0 || err != nil {
			return found, err
		}
	}
	return nil, nil
}

// endingIn returns the files, or else the other nodes, whose path or label ends in a name.
func (s *stored) endingIn(name string, files bool) ([]Node, error) {
	found, err := s.Named(vault.Name(name))
	ending := path.Clean("/" + vault.Stem(name))
	return slices.DeleteFunc(found, func(n Node) bool {
		return n.Kind.IsFile() != files || !strings.HasSuffix("/"+vault.Stem(cmp.Or(n.Path, n.Label)), ending)
	}), err
}

func (s *stored) match(question string, limit int) ([]Node, map[int64]float64, error) {
	r, err := s.rank(question, limit, thorough)
	if err != nil {
		return nil, nil, err
	}
	var all []scored
	for _, note := range r.notes {
		all = append(all, scored{note.Node, note.score})
	}
	labelled := map[int64]bool{}
	for _, t := range r.terms {
		found, err := s.Labelled(t.text, 100)
		if err != nil {
			return nil, nil, err
		}
		for _, n := range found {
			if labelled[n.Row] {
				continue
			}
			labelled[n.Row] = true
			// Only a name that the question spells out in full is a place to start.
			name := words.Query(n.Label)
			r.scores[n.Row] = r.terms.fit(prominenceIn(notes.Terms{inSummary: " " + strings.Join(name, " ") + " "}), name).score
			if r.terms.covers(name) == 1 {
				all = append(all, scored{n, r.scores[n.Row]})
			}
		}
	}
	return best(all, limit), r.scores, nil
}
