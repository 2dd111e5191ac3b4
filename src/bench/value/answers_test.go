package main

import (
	"strings"
	"testing"
)

func TestAnswersFollowTheirQuotesButNeverIntoThePast(t *testing.T) {
	recorded, err := claimsIn([]byte(`{"name":"c-002-01","answer":{"items":[{"quote":"keep it small"}]}}`))
	if err != nil {
		t.Fatal(err)
	}
	for _, request := range []struct {
		name, prompt string
		items        int
	}{
		{"c-001-01", "USER: keep it small", 0},
		{"c-002-01", "USER: hello", 1},
		{"c-002-02", "USER: keep it small", 1},
		{"c-002-03", "USER: keep it small", 0},
	} {
		if got := len(choose(recorded, request.name, request.prompt)["items"]); got != request.items {
			t.Errorf("%s got %d items", request.name, got)
		}
	}
}

func TestALabelDoesNotDependOnItsPlace(t *testing.T) {
	first, _ := stableLabels("m1 (todo) Index the orders.\n")
	later, pairs := stableLabels("m7 (todo) Index the orders.\n")
	label, _, _ := strings.Cut(first, " ")
	if back := strings.NewReplacer(pairs...).Replace(`"` + label + `"`); first != later || back != `"m7"` {
		t.Errorf("%q and %q, and back %s", first, later, back)
	}
}
