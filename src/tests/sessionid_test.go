//go:build unix

package tests

import (
	"strings"
	"testing"
)

func TestSessionsAreFoundByTheBeginningOfTheirIds(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.session("3f2a").prompt("Fix the rounding of the cart").reply("It rounds half up now.").stop()
	m.session("3f2a-91").prompt("Speed up the search page").reply("It is cached now.").stop()
	m.session("3f77-c0").prompt("Translate the checkout").reply("It is in French now.").stop()
	wantText(t, "a prefix", m.run("list", "--session", "3f7", "--since", "May 4th, 2001"), "Translate")
	wantText(t, "from elsewhere", m.repository("blog").run("search", "checkout", "--all-projects", "--session", "3f7"), "Translate")
	wantNone(t, "a whole id that begins another", m.run("list", "--session", "3f2a"), "Speed up")
	for _, command := range []string{"list", "search cart", "forget"} {
		got := m.try("", append(strings.Fields(command), "--session", "3f")...)
		wantText(t, command, got.stderr, "several sessions", "3f2a-91", "3f77-c0")
	}
	m.run("forget", "--session", "3f2a-")
	wantNone(t, "the memories", m.run("list"), "Speed up")
	wantText(t, "the memories", m.run("list"), "rounding", "Translate")
}
