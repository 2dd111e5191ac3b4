package vault

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"carryover/src/internal/project/textfile"
)

func parse(text string) Note { return Source{Path: "dir/Note.md", text: text}.Parse() }

// marks lists a note's tags, then its links.
func marks(n Note) string {
	var all []string
	for _, tag := range n.Tags {
		all = append(all, "#"+tag)
	}
	for _, link := range n.Links {
		all = append(all, link.Relation+":"+link.Target)
	}
	return strings.Join(all, " ")
}

var syntax = []struct{ text, want string }{
	{"#a #A/b, #c. #d-e_f #日本語 #🔥 #2024 #y2024", "#a #a/b #c #d-e_f #日本語 #🔥 #y2024"},
	{"C# page#top (#no) \\#no &#35; https://x.test/#no [#no](https://x.test) ##no", ""},
	{"**#a** _#b_ ==#c== ~~#d~~\n>#e\n\n|#f|\n#g", "#a #b #c #d #e #f #g"},
	{"# Heading #a\n\n#b", "#a #b"},
	{"`#no [[no]]`\n\n```\n#no [[no]]\n```\n\n    #no\n\n~~~\n#no", ""},
	{"> ```\n> #no\n> ```\n> #a", "#a"},
	{"<!-- #no -->\n\n%%\n#no\n\n[[no]]\n%%\n#a %% #b %%", "#a #b"},
	{"$x #no [[1,2]]$ costs $5 #a and $6\n$$\n#no\n$$\n#b", "#a #b"},
	{"[[A|shown]] [[B#Head]] [[ C#^id ]] ![[D|100]] [[]] [[open [[E]]", "links_to:A links_to:B#Head links_to:C#^id embeds:D links_to:E"},
	{"| [[A\\|shown]] |", "links_to:A"},
	{"[t](Some%20Note.md) [t](<A b.md>) ![t](p.png) [t](mailto:a@x.test) [t](//x.test) [t](100%.md)", "links_to:Some Note.md links_to:A b.md embeds:p.png links_to:100%.md"},
	{"Fact[^1]\n\n[^1]: [[Source]]", "links_to:Source"},
	{"[[a_b_c]] [[*x*]] [[A #no]]", "links_to:a_b_c links_to:*x* links_to:A #no"},
	{"---\nTags: [A, '#b', 2024, null]\n---", "#a #b"},
	{"---\ntags: one\nup: '[[A|x]]'\nsee: ['[t](B.md)', 'text [[no]]']\nx:\n  tags: ['[[C]]']\nbare: [[no]]\n---", "#one up:A see:B.md x:C"},
	{"---\ncreated: {{date}}\nday: '[[{{date}}]]'\ntags: [a]\n---", "#a day:{{date}}"},
	{"---\n{\"x\": {\"y\": 1}, \"tags\": \"a\", \"z\": {\"y\": {\"w\": 1}}}\n---", "#a"},
	{"---\n---\n#a", "#a"},
	{"---\n# only a comment\n---\n#a", "#a"},
	{"---\nA rule, then text. #a", "#a"},
}

func TestTagsAndLinks(t *testing.T) {
	for _, c := range syntax {
		if n := parse(c.text); marks(n) != c.want || n.Problem != "" {
			t.Errorf("%q:\n got %s %s\nwant %s", c.text, marks(n), n.Problem, c.want)
		}
	}
}

func TestFaultyFrontmatterIsReportedAndTheBodyRead(t *testing.T) {
	for front, cause := range map[string]string{
		"---\nok: 1\nsummary: Use this: always\n---":       "invalid frontmatter, line 3",
		"---\na: 1\na: 2\n---":                             "already defined",
		"---\ntags: a, b\n---":                             "write tags as a list",
		"---\njust words\n---":                             "not a list of properties",
		"---\nsummary: x":                                  "never closed",
		"\n---\nsummary: x\n---":                           "not on the first line",
		"---\nx: " + strings.Repeat("y", 70_000) + "\n---": "over 64 KB",
		"---\nx: " + strings.Repeat("[", 5000) + "\n---":   "nests more than",
	} {
		if n := parse(front + "\n\n#kept"); !strings.Contains(n.Problem, cause) || marks(n) != "#kept" {
			t.Errorf("%.40q: problem %q, marks %q", front, n.Problem, marks(n))
		}
	}
}

func TestEndlessMarkupIsCutShort(t *testing.T) {
	if n := parse("#kept " + strings.Repeat("\n", maxMarks) + "#lost"); marks(n) != "#kept" || !strings.Contains(n.Problem, "so much markup") {
		t.Errorf("problem %q, marks %q", n.Problem, marks(n))
	}
}

func TestPrivateTextMaySpanTheFrontmatter(t *testing.T) {
	n := parse("---\nsummary: Open <PRIVATE> kumquat\ntags: [kumquat]\n---\nkumquat </private> shown")
	if all := fmt.Sprint(n); strings.Contains(all, "kumquat") || !strings.Contains(n.Body, "shown") {
		t.Errorf("got %s", all)
	}
}

func TestGist(t *testing.T) {
	for text, want := range map[string]string{
		"---\nSummary: >\n  Two\n  lines.\n---\nBody.":                    "Two lines.",
		"---\nsummary: 42\n---":                                           "42",
		"# Title\n\n![[p.png]]\n\nUse **[[Go|go]]** and\n`vet`.\n\nMore.": "Use go and vet.",
		"\x1b[31mred": "red",
	} {
		if got := parse(text).Gist(); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestLacks(t *testing.T) {
	for text, want := range map[string]int{
		"": 3, "---\nsummary: ' '\ntags: [scope, todo]\n---": 3, "#scope/global": 2, "#Scope/x #tool/go": 1, "---\nsummary: S.\ntags: [scope/x, topic/y]\n---": 0,
	} {
		if got := parse(text).Lacks(); len(got) != want {
			t.Errorf("%q lacks %q", text, got)
		}
	}
}

func TestSavedAnyWayANoteReadsTheSame(t *testing.T) {
	const clean = "---\nsummary: Café.\ntags:\n  - a/b\n---\nText [[L]]\n"
	utf16 := "\xff\xfe"
	for _, r := range clean {
		utf16 += string([]byte{byte(r), 0})
	}
	for _, saved := range []string{"\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "---\n", "--- \n"), utf16} {
		text, _ := textfile.Decode([]byte(saved))
		if got := parse(text); !reflect.DeepEqual(got, parse(clean)) {
			t.Errorf("%q gives %+v", saved, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range syntax {
		f.Add([]byte(c.text))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		text, _ := textfile.Decode(raw)
		n := parse(text)
		if strings.Contains(n.Problem, "could not be parsed") {
			t.Error("a parser panicked")
		}
		lines := slices.Concat(n.Tags, n.Aliases, []string{n.Summary, n.Opening, n.Problem})
		for _, link := range n.Links {
			lines = append(lines, link.Target, link.Relation)
		}
		for _, line := range lines {
			if !utf8.ValidString(line) || strings.ContainsAny(line, "\n\x1b") {
				t.Errorf("%q is not one printable line", line)
			}
		}
		if slices.ContainsFunc(n.Tags, func(tag string) bool { return tag == "" || strings.Contains(tag, " ") }) {
			t.Errorf("tags %q", n.Tags)
		}
	})
}

// BenchmarkAwkwardNotes shows that no shape of note takes more than linear time.
func BenchmarkAwkwardNotes(b *testing.B) {
	for _, piece := range []string{"word ", "[", "[[", "[[a]] ", "[a](", "[a](<", "[a]", "![", "#a ", "*a ", "*a_ ", "$a ", "` ``", "<a ", "x <!--", ">", "- ", "> - a\n", "a\n", "[a\n"} {
		b.Run(piece, func(b *testing.B) {
			text := strings.Repeat(piece, MaxNoteBytes/len(piece))
			for b.Loop() {
				parse(text)
			}
		})
	}
	for _, piece := range []string{"[", "{a: ", "- ", "a: b\n", "&a ", "'", "? ", `["]",`, "a: "} {
		b.Run("frontmatter "+piece, func(b *testing.B) {
			text := "---\n" + strings.Repeat(piece, (maxFrontmatterBytes-1)/len(piece)) + "\n---"
			for b.Loop() {
				parse(text)
			}
		})
	}
}

func TestCommentsAreNeitherSummaryNorText(t *testing.T) {
	for text, want := range map[string]string{
		"%% hidden %%\n\nShown.":                          "Shown.",
		"%%hidden%% Shown %%*hidden*%%here.":              "Shown here.",
		"%%\nhidden\n\n```\nhidden\n```\n%%\nShown.":      "Shown.",
		"Shown %% hidden\n\nhidden\n%%\n\nA %% hidden %%": "Shown",
		"> %% hidden %%\n\n- %% hidden %%\n\nShown.":      "Shown.",
		"Shown.\n\n%% hidden\n\nhidden":                   "Shown.",
		"# A %% hidden %%\nShown `%%` and `%%`.":          "Shown %% and %%.",
		"```\n%% code\n```\nShown 100%% sure.":            "Shown 100%% sure.",
	} {
		if n := parse(text); n.Gist() != want || strings.Contains(n.Body, "hidden") {
			t.Errorf("%q: the gist is %q, and the body %q", text, n.Gist(), n.Body)
		}
	}
}
