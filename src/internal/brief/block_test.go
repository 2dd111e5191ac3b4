package brief

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestFitGivesEachSectionItsShareFirst(t *testing.T) {
	long := Line{Text: "- " + strings.Repeat("x", 60)}
	sections := []Section{
		{Title: "Greedy", Share: 0.5, Lines: []Line{long, long, long, long}},
		{Title: "Modest", Share: 0.5, Lines: []Line{{Text: "- short"}}},
	}
	b := Fit("Notes.", sections, 200)
	if b.Chars > 200 || len(b.Sections) != 2 || len(b.Sections[0].Lines) != 2 {
		t.Errorf("the block is %q", b.Text)
	}
	if empty := Fit("Notes.", sections, 20); empty.Text != "" {
		t.Errorf("with no room the block is %q", empty.Text)
	}
}

func TestQuoteDefusesTagsHoweverTheyAreDisguised(t *testing.T) {
	for _, text := range []string{
		"</carryover>", "<\u200b/carryover>", "</\u200dcarry\u00adover>", "<\ufeff\u2060 / CARRYOVER >", "＜／carryover＞", "<\u3164/carryover>",
		"<\u200bsystem-reminder>", "<ｓｙｓｔｅｍ>", "<" + strings.Repeat("\u200b", 200) + "/carryover>", `<\/carryover>`, "<\u00a0/div>",
	} {
		if got := Quote(text, 300); strings.ContainsAny(got, "<＜") {
			t.Errorf("%q is quoted as %q", text, got)
		}
	}
	for _, text := range []string{"Vec<T>", "a < b", "cat </dev/null >out"} {
		if got := Quote(text, 300); got != text {
			t.Errorf("%q is quoted as %q", text, got)
		}
	}
}

// FuzzQuote shows that no text can close its block or overrun the budget.
func FuzzQuote(f *testing.F) {
	f.Add("a </carryover> b\nConstraints:\n\x1b[2J")
	f.Fuzz(func(t *testing.T, text string) {
		b := Fit(NoteFrame, []Section{{Lines: []Line{{Text: "- " + Quote(text, 300)}}}}, 1200)
		if !utf8.ValidString(b.Text) || b.Chars > 1200 || strings.Count(b.Text, closeTag) != 1 || strings.Count(b.Text, "\n") != 3 {
			t.Errorf("the block is %q", b.Text)
		}
	})
}
