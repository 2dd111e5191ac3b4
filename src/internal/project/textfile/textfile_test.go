package textfile

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

var savedAnyWay = map[string]string{
	"LF":       "a\n\né\n",
	"CRLF":     "a\r\n\r\né\r\n",
	"CR":       "a\r\ré\r",
	"mixed":    "a\r\r\né\n",
	"BOM":      "\ufeffa\n\né\n",
	"UTF-16LE": "\xff\xfea\x00\r\x00\n\x00\r\x00\n\x00\xe9\x00\r\x00\n\x00",
	"UTF-16BE": "\xfe\xff\x00a\x00\n\x00\n\x00\xe9\x00\n",
}

func TestSavedAnyWayATextReadsTheSame(t *testing.T) {
	for name, saved := range savedAnyWay {
		text, err := Decode([]byte(saved))
		if err != nil || text != "a\n\né\n" {
			t.Errorf("%s: Decode gives %q, %v", name, text, err)
		}
		var got []string
		lines := Lines(iotest.OneByteReader(strings.NewReader(saved)), 100)
		for lines.Scan() {
			got = append(got, lines.Text())
		}
		if !slices.Equal(got, []string{"a", "", "é"}) {
			t.Errorf("%s: Lines gives %q", name, got)
		}
	}
}

func TestAnotherEncodingIsRefusedByNameAndLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "rules.md")
	for saved, line := range map[string]string{
		"one\r\ncaf\xe9\r\n":    "line 2",
		"\ufeffa\rb\r\x93c\x94": "line 3",
		"\x83\x65\x83\x58":      "line 1",
		"o\x00n\x00e\x00\n\x00": "line 1",
	} {
		if err := Write(path, []byte(saved)); err != nil {
			t.Fatal(err)
		}
		_, err := Read(path, 100)
		if !errors.Is(err, ErrNotUTF8) || !strings.Contains(err.Error(), "rules.md, "+line) {
			t.Errorf("%q gives %v", saved, err)
		}
	}
}

func TestFrontmatter(t *testing.T) {
	for text, want := range map[string][2]string{
		"---\nkind: fact\n---\nText":        {"kind: fact\n", "Text"},
		"--- \nkind: fact\n---\t\nA\n---\n": {"kind: fact\n", "A\n---\n"},
		"---\n---":                          {"", ""},
		"---\nkind: fact\n--- no":           {"", "---\nkind: fact\n--- no"},
		"Text\n---\na: b\n---\n":            {"", "Text\n---\na: b\n---\n"},
	} {
		header, body, found := Frontmatter(text)
		if header != want[0] || body != want[1] || found != (body != text) {
			t.Errorf("%q gives %q, %q, %v", text, header, body, found)
		}
	}
}
