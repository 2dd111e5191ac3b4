package sqlite_test

import (
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"carryover/src/internal/store/sqlite"
)

func TestFailedStatementUndoesItsTransaction(t *testing.T) {
	schema := fstest.MapFS{"001.sql": {Data: []byte("CREATE TABLE pets (name TEXT PRIMARY KEY)")}}
	db, err := sqlite.Open(filepath.Join(t.TempDir(), "pets.db"), sqlite.Options{Migrations: schema, Create: true})
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	err = db.Write(func() error {
		db.Do("INSERT INTO pets VALUES ('cat')")
		db.Do("INSERT INTO pets VALUES ('cat')")
		db.Do("INSERT INTO pets VALUES ('dog')")
		if db.Script("COMMIT") == nil {
			t.Error("a statement ran after the failure")
		}
		return nil
	})
	if err == nil || !strings.HasPrefix(err.Error(), "change the table pets: UNIQUE") {
		t.Errorf("Write returned %v", err)
	}
	if kept, err := db.Has("SELECT 1 FROM pets"); kept || err != nil {
		t.Errorf("after the failure: kept %v, error %v", kept, err)
	}
}
