package secret

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestValues(t *testing.T) {
	for text, want := range map[string][]string{
		"the db password is hunter22x, connect":                   {"hunter22x"},
		"PASSWORD=hunter22x TOKEN=abc123 DB_PASS=hunter22x":       {"hunter22x", "abc123"},
		`PASSWORD=postgres DB_PASS=ab12 PASSPHRASE="two words"`:   {"two words"},
		"<private>PASSWORD=hunter22x</private> PASSWORD=Winter26": {"Winter26"},
		"PASSWORD=" + mark: nil,
	} {
		if got := Values(text); !slices.Equal(got, want) {
			t.Errorf("Values(%q) = %q, want %q", text, got, want)
		}
	}
	var many strings.Builder
	for i := range 2 * maxValues {
		fmt.Fprintf(&many, "PASSWORD=hunter%d\n", i)
	}
	if got := Values(many.String()); len(got) != maxValues {
		t.Errorf("got %d values", len(got))
	}
}

func TestHide(t *testing.T) {
	got := Hide("I tried `hunter2`, then hunter22x and -phunter22x.", []string{"hunter2", "", "hunter22x"})
	if want := "I tried `[redacted]`, then [redacted] and -p[redacted]."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
