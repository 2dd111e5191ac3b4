//go:build unix

package tests

import (
	"fmt"
	"strings"
	"testing"
)

func TestAPageOfARequestThatHasChangedIsRefused(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	s := m.session("s1")
	for i := range 12 {
		s.prompt(fmt.Sprintf("Check shelf %d: ", i) + strings.Repeat("it holds the atlases, ", 120)).reply("It is so.")
	}
	s.stop()
	_, second, _ := strings.Cut(m.run("learn", "--next", "--page", "1"), "the next page is ")
	second = strings.TrimSuffix(second, "]\n")
	wantText(t, "the second page", m.run("learn", "--next", "--page", second), "Check shelf 11", "That is the whole request")

	s.prompt("Now check the attic").reply("It is empty.").stop()
	got := m.try("", "learn", "--next", "--page", second)
	if got.code != 1 || got.stdout != "" || !strings.Contains(got.stderr, "start again with page 1") {
		t.Errorf("%+v", got)
	}
}
