package cli

import (
	"strings"
	"testing"
)

func TestABarIsRedrawnOnlyWhenItMovesAndClearsItself(t *testing.T) {
	var out strings.Builder
	b := &bar{out: &out, what: "Learning", total: 1000}
	b.add(200)
	b.add(1)
	b.finish()
	want := clearLine + "Learning  20% |█████                    |" + clearLine
	if out.String() != want {
		t.Errorf("drew %q", out.String())
	}
}
