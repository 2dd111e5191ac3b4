package notes_test

import (
	"path/filepath"
	"slices"
	"testing"

	"carryover/src/internal/store/notes"
	"carryover/src/internal/store/sqlite"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t *testing.T, s *notes.Store, change func() error) {
	t.Helper()
	if err := s.Write(change); err != nil {
		t.Fatal(err)
	}
}

func put(s *notes.Store, path string, terms notes.Terms) int64 {
	node := notes.Node{ID: path, Kind: notes.Note, Path: path}
	return must(s.Put(notes.Entry{File: notes.File{Path: path}, Node: node, Terms: terms}))
}

func open(t *testing.T) *notes.Store {
	s := must(notes.Open(filepath.Join(t.TempDir(), "graph.db"), sqlite.Options{Create: true}))
	t.Cleanup(func() { s.Close() })
	return s
}

func TestTheMostProminentUseOfATermComesFirst(t *testing.T) {
	s := open(t)
	var inBody, inName int64
	write(t, s, func() error {
		inBody = put(s, "a.md", notes.Terms{3: " jitter "})
		inName = put(s, "b.md", notes.Terms{0: " jitter "})
		return nil
	})
	want := []notes.Posting{{Row: inName, Tier: 0}, {Row: inBody, Tier: 3}}
	if got := must(s.Postings("jitter", 10)); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestATagGoesWithTheLastNoteThatHasIt(t *testing.T) {
	s := open(t)
	var note int64
	write(t, s, func() error {
		note = put(s, "a.md", notes.Terms{" jitter "})
		tag, _, err := s.Ensure(notes.Node{ID: "tag:http", Kind: notes.Tag}, "http", "http")
		if err != nil {
			return err
		}
		return s.AddEdges([]notes.Edge{{Source: note, Target: tag, Relation: "tagged"}})
	})
	if got := must(s.Labelled("http", 10)); len(got) != 1 {
		t.Fatalf("the tag is found as %v", got)
	}
	write(t, s, func() error { return s.Tidy(must(s.Delete(note))) })
	if left := must(s.Hubs(-1)); len(left) > 0 || len(must(s.Postings("jitter", 10))) > 0 {
		t.Errorf("left: %v, or its terms", left)
	}
}
