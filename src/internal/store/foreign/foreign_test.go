package foreign_test

import (
	"testing"

	"carryover/src/internal/store/foreign"
	"carryover/src/internal/store/foreign/foreigntest"
)

func TestAColumnThatAnOldSchemaLacksReadsAsEmpty(t *testing.T) {
	path, _ := foreigntest.Write(t, foreigntest.EngramFirst, "/shop")
	db, err := foreign.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if !db.IsEngram() || db.IsClaudeMem() {
		t.Error("it is taken for the wrong tool's")
	}
	all, err := db.Engram()
	if err != nil || len(all.Observations) != 1 || len(all.Prompts) != 0 {
		t.Fatalf("got %+v, %v", all, err)
	}
	if o := all.Observations[0]; o.Title != "Lost orders" || o.Scope != "" {
		t.Errorf("got %+v", o)
	}
}
