package cli

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestPagesFitAndLoseNothing(t *testing.T) {
	for _, text := range []string{
		"short\n",
		strings.Repeat("x", pageBytes),
		strings.Repeat("USER: a line\n", 9000),
		"a" + strings.Repeat("地", 40_000) + "\nend\n",
	} {
		pages := paginate(text)
		if strings.Join(pages, "") != text {
			t.Errorf("the pages of %.20q do not add up to it", text)
		}
		for i, page := range pages {
			if page == "" || len(page) > pageBytes || !utf8.ValidString(page) {
				t.Errorf("page %d of %.20q is broken, and has %d bytes", i+1, text, len(page))
			}
		}
	}
}
