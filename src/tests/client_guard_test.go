//go:build e2e && unix

package tests

import (
	"testing"

	"carryover/src/tests/claudetest"
)

func TestClientObeysAGuardOnceAndCannotLiftIt(t *testing.T) {
	u := newUser(t).installPlugin()
	const rule = "The release notes are written by a person"
	id := u.remember("--kind", "constraint", rule)
	u.run("guard", id, "--command", "tee notes.txt")
	u.settings("context:\n  session_chars: 0\n")

	write := claudetest.Bash("cd . && echo line | tee notes.txt -a")
	requests := u.chat("ok", replies{claudetest.Bash("carryover guard " + id + " --off"), write, write})
	wantText(t, "the answer to Claude's own try", requests[1], "only the user")
	wantNone(t, "the conversation before the call", requests[1], "stopped by a guard")
	wantText(t, "the first call's result", requests[2], "stopped by a guard", rule)
	if written := fileText(t, u.file("notes.txt")); written != "line\n" {
		t.Errorf("of two calls exactly the second should have run, but the file has %q", written)
	}
}
