package main

import (
	"maps"
	"slices"
	"testing"
)

func TestCatchingUpIsNotACue(t *testing.T) {
	got := parseTold(`<carryover>
The briefing:
- Use uv (not pip). (3d ago, id abc123)
Last session:
- Goal: ship (id def456)
  Outcome: shipped
This no longer holds:
- Squash. (id aaa111)
</carryover>
<carryover>
Learned earlier:
- Retry 7 times. (id bbb222)
</carryover>`, atPrompt)
	want := []told{
		{Moment: atCatchUp, Role: entry, Text: "Use uv (not pip)."},
		{Moment: atCatchUp, Role: lastSession, Text: "Goal: ship / Outcome: shipped"},
		{Moment: atCatchUp, Role: withdrawal, Text: "Squash."},
		{Moment: atPrompt, Role: entry, Text: "Retry 7 times."},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOnlyRemovedPromptsJoinATurn(t *testing.T) {
	s := parseSession("s", []byte(`{"operation":"enqueue","content":"taken back"}
{"operation":"popAll"}
{"operation":"enqueue","content":"a turn of its own"}
{"operation":"enqueue","content":"joins"}
{"operation":"dequeue"}
{"operation":"remove"}
`))
	var got []string
	for _, r := range s.records {
		got = append(got, r.queued)
	}
	if !slices.Equal(got, []string{"", "", "", "", "", "joins"}) {
		t.Errorf("got %q", got)
	}
}

func TestAJudgesAnswer(t *testing.T) {
	sh := sheet{Batch: "b1", Needs: []string{"x", "y"}, Items: []item{
		{Question: askStates, Key: "1"}, {Question: askStates, Key: "2"}, {Question: askSound, Key: "3"}, {Question: askSound, Key: "4"},
	}}
	got, err := sh.read("batch: b1\nN1: 1\nN2: 1\njunk: 3\n")
	if err != nil || !maps.Equal(got, map[string]string{"1": "x y", "2": "none", "3": "junk"}) {
		t.Errorf("got %v, %v", got, err)
	}
	for _, bad := range []string{"batch: b0\nN1:\nN2:", "batch: b1\nN1: 1", "batch: b1\nN1:\nN2:\nsound: 3\njunk: 3"} {
		if _, err := sh.read(bad); err == nil {
			t.Errorf("%q was taken", bad)
		}
	}
}
