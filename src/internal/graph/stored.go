package graph

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/store/notes"
	"carryover/src/internal/vault"
	"carryover/src/internal/words"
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
	if tags, err = s.Rows(notes.Tag, false); err != nil {
		return nil, nil, err
	}
	if routine, err = s.Rows(notes.Tag, true); err != nil {
		return nil, nil, err
	}
	journal, err := s.Rows(notes.Journal, true)
	return tags, append(routine, journal...), err
}

func (s *stored) called(name string) ([]Node, error) {
	if inside, ok := s.vault.NotePath(name); ok && filepath.IsAbs(name) {
		name = inside
	}
	name = strings.TrimSuffix(strings.TrimPrefix(name, "[["), "]]")
	byID := func(id string) func() ([]Node, error) { return func() ([]Node, error) { return s.NodeByID(id) } }
	named := func(files bool) func() ([]Node, error) {
		return func() ([]Node, error) {
			found, err := s.Named(vault.Name(name))
			return slices.DeleteFunc(found, func(n Node) bool {
				return n.Kind.IsFile() != files || !strings.HasSuffix("/"+vault.Stem(cmp.Or(n.Path, n.Label)), path.Clean("/"+vault.Stem(name)))
			}), err
		}
	}
	for _, lookUp := range []func() ([]Node, error){
		byID(name),
		byID(NoteID(name)),
		named(true),
		func() ([]Node, error) { return s.Aliased(vault.Fold(name)) },
		byID(tagNode(vault.Fold(strings.TrimPrefix(name, "#"))).ID),
		named(false),
	} {
		if found, err := lookUp(); len(found) > 0 || err != nil {
			return found, err
		}
	}
	return nil, nil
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
			score, covered := r.terms.scoreName(words.Query(n.Label))
			if r.scores[n.Row] = score; covered == 1 {
				all = append(all, scored{n, score})
			}
		}
	}
	return best(all, limit), r.scores, nil
}
