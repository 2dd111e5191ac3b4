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
	must(0, s.Put(notes.Entry{File: notes.File{Path: path}, ID: path, Terms: terms}))
	return must(s.File(path)).Row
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

func TestTheGraphIsKeptUntilWhatItIsMadeFromChanges(t *testing.T) {
	s := open(t)
	for _, c := range []struct {
		what   string
		change func() error
		kept   bool
	}{
		{"a new note", func() error { return s.Put(notes.Entry{ID: "a", Terms: notes.Terms{" jitter "}}) }, false},
		{"a new time", func() error { return s.Restamp(notes.File{Row: 1, Modified: 2}) }, true},
		{"an inference", func() error { return s.Infer("hash", "{}") }, false},
		{"an attachment", func() error { return s.SetAttachments([]string{"a.png"}) }, false},
		{"the same attachment", func() error { return s.SetAttachments([]string{"a.png"}) }, true},
		{"no attachment", func() error { return s.SetAttachments(nil) }, false},
		{"a deletion", func() error { return s.Delete(1) }, false},
	} {
		write(t, s, func() error { return s.SetGraph([]byte("graph")) })
		write(t, s, c.change)
		if kept := must(s.Graph()) != nil; kept != c.kept {
			t.Errorf("after %s the graph is kept: %v", c.what, kept)
		}
	}
	if left := must(s.Postings("jitter", 10)); len(left) > 0 {
		t.Errorf("a deleted note's terms are left: %v", left)
	}
}
