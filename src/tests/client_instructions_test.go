//go:build e2e && unix

package tests

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// The layouts say what reaches the model. Here the real clients are held to them.
func TestRealClientsLoadTheseInstructions(t *testing.T) {
	t.Parallel()
	for _, l := range layouts() {
		t.Run(l.client.Name()+"/"+l.name, func(t *testing.T) {
			u := newUser(t)
			checkout, main := l.folders(u.home)
			must(t, os.MkdirAll(main, 0o700))
			git := func(args ...string) {
				cmd := exec.Command("git", append([]string{"-c", "user.name=a", "-c", "user.email=a@example.com"}, args...)...)
				cmd.Dir, cmd.Env = main, u.Env
				must(t, cmd.Run())
			}
			git("init")
			if checkout != main {
				git("commit", "--allow-empty", "--message=first")
				git("worktree", "add", checkout)
			}
			u.project, u.Dir = checkout, checkout
			u.Env = slices.DeleteFunc(u.Env, func(pair string) bool { return strings.HasPrefix(pair, "CLAUDE_CONFIG_DIR=") })
			u.Env = append(u.Env, l.variables...)
			if l.client.Name() == "claude" {
				l.write(t, u.home)
				l.check(t, withoutCutNotice(u.Prompt("hello", nil)[0].Text()))
				return
			}
			c := u.otherClient(l.client.Name())
			l.write(t, u.home)
			l.check(t, c.talk("hello")[0])
		})
	}
}

// withoutCutNotice drops the client's warning about a long memory, which quotes the first line that was cut.
func withoutCutNotice(request string) string {
	lines := strings.Split(request, "\n")
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(line, "lines were cut off") }), "\n")
}
