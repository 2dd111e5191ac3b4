//go:build unix

package tests

import (
	"path/filepath"
	"strings"
	"testing"
)

func (s *session) title(text string) *session {
	return s.record(fields{"type": "ai-title", "aiTitle": text})
}

func (s *session) commit(hash, subject, body string) {
	s.bash("git commit -am \"$(cat <<'EOF'\n"+subject+"\n\n"+body+"\nEOF\n)\"", "[main "+hash+"] "+subject+"\n 1 file changed")
}

func (m *machine) opening(file string) string {
	m.t.Helper()
	input := fields{"file_path": filepath.Join(m.project, file)}
	return m.hook("pre-tool-use", fields{"session_id": "reader of " + file, "tool_name": "Read", "tool_input": input}).context
}

func TestLastSessionHasItsTitlePullRequestAndOpenWork(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	s := m.session("a").prompt("Add retries to the webhook sender. We'll tackle the billing export tomorrow.").title("Webhook retries")
	s.edit("hooks.go").reply("Added them.\n\nNext steps:\n- Write the retry tests first").stop()
	s.prompt("do the tests and open a pull request").edit("hooks_test.go")
	s.bash(`gh pr create --title "Retry webhooks" --body "Receivers restart often."`, "https://example.com/shop/pull/12")
	s.reply("The pull request is open.\n\n## Remaining work\n1. Add a dead-letter queue for webhooks\n2. None of note\n\nAnything else?").stop()

	pack := m.hook("session-start", fields{"session_id": "b", "source": "startup"}).context
	wantEach(t, "the pack", pack, "Title: Webhook retries", "Pull request: https://example.com/shop/pull/12",
		"Left open: We'll tackle the billing export tomorrow; Add a dead-letter queue for webhooks\n")
	wantTexts(t, m.list("--kind", "fact"), "Opened https://example.com/shop/pull/12: Retry webhooks. Receivers restart often.")

	s.record(fields{"type": "custom-title", "customTitle": "my retries"}).title("Something else").stop()
	wantEach(t, "the summary", m.list("--kind", "summary")[0].Text, "Title: my retries\n")
}

func TestTitleOfAWithheldTurnIsNotKept(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.settings("exclude: [payroll/]")
	s := m.session("a").prompt("raise the bonus of the director").title("Director's bonus").edit("payroll/bonus.go").reply("Raised.")
	s.prompt("now tidy the readme").edit("README.md").reply("Tidied.").title("Director's bonus").stop()
	if files := m.onDisk("director"); len(files) > 0 {
		t.Errorf("the title is in %q", files)
	}
}

func TestOnlyTheCorrectionOfAnAnswerIsRecalled(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	s := m.session("a").prompt("does the invoices export endpoint work?").reply("No, the invoices export endpoint is broken.")
	s.stop()
	s.prompt("it answered for me a minute ago").reply("I was wrong, it works. My token had expired.").stop()

	told := m.hook("user-prompt-submit", fields{"session_id": "b", "prompt": "call the invoices export endpoint"}).context
	wantEach(t, "the prompt's context", told, "it works")
	wantNone(t, "the prompt's context", told, "is broken")
	found := strings.Join(textsOf(m.search("invoices export endpoint", "--kind", "episode")), "\n")
	wantEach(t, "search", found, "it works")
	wantNone(t, "search", found, "is broken")

	m.run("forget", m.list("--status", "superseded")[0].ID)
	if files := m.onDisk("invoices export"); len(files) > 0 {
		t.Errorf("the forgotten question is in %q", files)
	}
}

func TestOpeningAFileBringsItsReasons(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	s := m.session("a").prompt("stop the double charges").edit("pay.go").edit("pay_test.go").reply("Stopped.")
	s.prompt("commit what we have").commit("abc1234", "Lock the order", "- Add lockOrder\n- Lock the row first because the gateway retries\n  on timeouts")
	s.edit("cart.go").commit("abc1235", "Tidy the cart", "- Rename total\n- Remove dead code")
	plan := "# Plan: Cache prices\n\n## Context\nPrices are cached for a minute to avoid the supplier's rate limit.\n\n## Steps\n1. Add a map"
	s.tool("ExitPlanMode", fields{"plan": plan}, "User has approved your plan.", false).edit("prices.go").reply("Done with all three.").stop()

	wantEach(t, "pay.go", m.opening("pay.go"), "why (Lock the order): Lock the row first because the gateway retries on timeouts (")
	wantEach(t, "prices.go", m.opening("prices.go"), "why (Cache prices): Prices are cached for a minute to avoid the supplier's rate limit.")
	for _, file := range []string{"cart.go", "pay_test.go"} {
		if told := m.opening(file); told != "" {
			t.Errorf("%s brings %s", file, told)
		}
	}
}
