package passages

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"carryover/src/internal/memory"
)

func TestPassagesAreTheWholeMessage(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"word ", "A sentence. ", "\n", "\n\n", "数据库连接池", "。", strings.Repeat("é", 500)})
	rapid.Check(t, func(t *rapid.T) {
		message := strings.Join(rapid.SliceOfN(pieces, 0, 200).Draw(t, "message"), "")
		var joined strings.Builder
		for _, p := range cut("m1", memory.AgentRole, message) {
			if p.Text == "" || len(p.Text) > most || !utf8.ValidString(p.Text) {
				t.Fatalf("a passage of %d bytes: %q", len(p.Text), p.Text)
			}
			joined.WriteString(p.Text)
		}
		if joined.String() != message {
			t.Fatalf("joined, they are %q", joined.String())
		}
	})
}

func TestAPassageEndsWithItsParagraph(t *testing.T) {
	paragraph := strings.Repeat("One more sentence. ", 30) + "\n\n"
	got := cut("m1", memory.AgentRole, "A heading\n\n"+paragraph+paragraph)
	if len(got) != 2 || got[1].Text != paragraph || got[0].ID == got[1].ID {
		t.Errorf("got %+v", got)
	}
}
