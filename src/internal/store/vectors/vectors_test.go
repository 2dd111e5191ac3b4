package vectors_test

import (
	"math"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"carryover/src/internal/store/sqlite"
	"carryover/src/internal/store/vectors"
)

func TestAnyTableCanHaveVectors(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	schema := fstest.MapFS{"001_winds.sql": {Data: []byte(`
		CREATE TABLE winds (n INTEGER PRIMARY KEY, name TEXT);
		CREATE TABLE directions (n INTEGER PRIMARY KEY, vector BLOB NOT NULL);
		CREATE TABLE sketches (block INTEGER PRIMARY KEY, sketches BLOB NOT NULL);
		INSERT INTO winds VALUES (1, 'north'), (2, 'east'), (5000, 'south'), (5001, 'calm')`)}}
	db, err := sqlite.Open(filepath.Join(t.TempDir(), "winds.db"), sqlite.Options{Create: true, Migrations: schema})
	must(err)
	defer db.Close()
	index := vectors.Index{DB: db, Rows: "winds", Vectors: "directions", Sketches: "sketches"}
	for n, v := range map[int64][]float32{1: {0, 1}, 2: {1, 0}, 5000: {0, -1}, 5001: nil} {
		must(index.Set(n, v))
	}
	must(index.Sketch())
	wantNearest := func(want int64, where string, args ...any) {
		t.Helper()
		matches, err := index.Nearest([]float32{0.2, 1}, 1, where, args...)
		if err != nil || len(matches) != 1 || matches[0].N != want {
			t.Errorf("where %s: %v, %v", where, matches, err)
		}
	}
	wantNearest(1, "1")
	wantNearest(5000, "name = ?", "south")

	must(index.DB.Write(func() error {
		index.Drop(1)
		return nil
	}))
	wantNearest(2, "1")
	missing, err := index.Missing(math.MaxInt64, 10)
	must(err)
	behind, err := index.Behind()
	if err != nil || !behind || !slices.Equal(missing, []int64{1}) {
		t.Errorf("missing %v, behind %v, %v", missing, behind, err)
	}
}
