//go:build unix

package tests

import (
	"path/filepath"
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

	wantEach(t, "the pack", m.pack("b"), "Title: Webhook retries", "Pull request: https://example.com/shop/pull/12")
	wantTexts(t, m.list("--kind", "fact"), "Opened https://example.com/shop/pull/12: Retry webhooks. Receivers restart often.")

	s.endAndWait()
	m.answerWith(accounted("Retries for webhooks", "The pull request is open.", "Add a dead-letter queue"))
	wantEach(t, "the pack", m.pack("c"), "Title: Retries for webhooks", "shop/pull/12", "Add a dead-letter queue")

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

func TestACommitsMessageIsTiedToItsFilesButNotToldThere(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	s := m.session("a").prompt("stop the double charges").edit("pay.go").reply("Stopped.")
	s.prompt("commit what we have").commit("abc1234", "Lock the order", "The gateway retries\non timeouts")
	s.edit("cart.go").commit("abc1235", "Tidy the cart", "It had dead code")
	s.reply("Both are committed.").stop()

	wantTexts(t, m.list("--kind", "fact", "--file", "pay.go"), "Committed: Lock the order. The gateway retries on timeouts")
	if told := m.opening("pay.go"); told != "" {
		t.Errorf("the file brings %s", told)
	}
}
