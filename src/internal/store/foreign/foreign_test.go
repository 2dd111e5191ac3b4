package foreign_test

import (
	"testing"

	"carryover/src/internal/store/foreign"
	"carryover/src/internal/store/foreign/foreigntest"
)

func TestAColumnThatAnOldSchemaLacksReadsAsEmpty(t *testing.T) {
	path, _ := foreigntest.Write(t, foreigntest.EngramFirst, "/shop")
	tables, err := foreign.Read(path, "observations", "user_prompts")
	observations := tables["observations"]
	if err != nil || len(observations.Rows) != 1 || len(tables["user_prompts"].Rows) != 0 {
		t.Fatalf("got %+v, %v", tables, err)
	}
	if o := observations.Rows[0]; o.First("headline", "title", "content") != "Lost orders" || o["scope"] != "" || observations.Has("scope") {
		t.Errorf("got %+v", o)
	}
}
