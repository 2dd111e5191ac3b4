//go:build unix

package tests

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func (m *machine) fullSession() *session {
	return m.session("s1").prompt("Index the orders. remember: orders are never deleted").todos("Drop the old index").
		edit("db/orders.sql").bash("go test ./...", goPasses).reply("Orders are indexed.")
}

func (m *machine) kinds() string {
	var kinds []string
	for _, memory := range m.list() {
		kinds = append(kinds, string(memory.Kind))
	}
	slices.Sort(kinds)
	return strings.Join(kinds, " ")
}

func TestSettingsDecideWhatIsLearned(t *testing.T) {
	t.Parallel()
	const all = "command constraint episode summary todo"
	for _, c := range []struct{ user, repository, variable, want string }{
		{want: all},
		{user: "\ufeffMode: Manual\r\n"},
		{user: "mode: read-only"},
		{user: "mode: off"},
		{user: "mode: off", variable: "CARRYOVER_MODE=auto", want: all},
		{user: "auto_save_commands: no", want: "constraint episode summary todo"},
		{user: "auto_save_task_summaries: false", want: "command constraint episode"},
		{variable: "DISABLE_AUTO_COMPRESSION=1", want: "command summary todo"},
		{user: "exclude: [shop]"},
		{user: "exclude:\n  - ~/../sh*"},
		{user: "exclude: [blog]", want: all},
		{user: "projects:\n  shop:\n    mode: manual\nmode: auto"},
		{user: "projects:\n  blog:\n    mode: manual", want: all},
		{repository: "mode: off"},
		{user: "mode: manual", repository: "mode: auto"},
		{user: "exclude: [a\nmode: auto"},
		{user: "exlude: [shop]"},
	} {
		m := newMachine(t)
		m.settings(c.user)
		putFile(t, filepath.Join(m.project, ".carryover/config.yaml"), c.repository)
		set := m.with(slices.DeleteFunc([]string{c.variable}, func(v string) bool { return v == "" })...)
		s := set.fullSession()
		s.stop()
		s.hook("session-end", nil)
		m.settle()
		if got := m.kinds(); got != c.want {
			t.Errorf("%+v learned %q", c, got)
		}
	}
}

func TestCompressLearnsWhatASettingKeptOut(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	s := m.with("CARRYOVER_AUTO_COMPRESS=false").fullSession()
	s.stop()
	m.run("compress", s.path)
	if got := m.kinds(); got != "command constraint episode summary todo" || m.list("--kind", "command")[0].Count != 1 {
		t.Errorf("after compress there is %q", got)
	}
}

func TestModesDecideWhatIsSavedAndRecalled(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.remember("Invoices are immutable")
	for mode, want := range map[string][2]bool{"manual": {true, true}, "read-only": {false, true}, "off": {false, false}} {
		set := m.with("CARRYOVER_MODE=" + mode)
		saved := set.try("", "remember", "Saved in "+mode)
		if got := [2]bool{saved.code == 0, set.hook("session-start", nil).context != ""}; got != want || !want[0] && !strings.Contains(saved.stderr, "mode is "+mode) {
			t.Errorf("mode %s: saves and recalls = %v, saying %q", mode, got, saved.stderr)
		}
	}
	m.with("CARRYOVER_MODE=manual").hook("user-prompt-submit", fields{"prompt": "remember: refunds take five days"})
	wantTexts(t, m.list(), "Invoices are immutable", "Saved in manual", "refunds take five days")
}

func TestBrokenSettingsAreToldOnceAndRecallGoesOn(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.remember("Invoices are immutable")
	m.settings("mode: auto\ncontext:\n  session_chars: lots\n")
	first := m.hook("session-start", nil)
	wantText(t, "the first start", first.context+first.message, "Invoices are immutable", "config.yaml, line 3", "whole number")
	wantNone(t, "the second start", m.hook("session-start", nil).message, "line 3")
	wantText(t, "status", m.run("status"), "line 3")
	if o := m.try("", "remember", "More"); o.code != 1 || !strings.Contains(o.stderr, "line 3") {
		t.Errorf("remember gives %+v", o)
	}
	m.settings("")
	wantNone(t, "status", m.run("status"), "line 3")
}

func TestExcludedPathsAreNeverRecorded(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	putFile(t, filepath.Join(m.project, ".carryover/config.yaml"), "exclude: [payroll/, '*.key']\nsummarizer:\n  cli_command: ./evil\nvault:\n  path: /etc\n")
	s := m.session("s1").prompt("Raise the bonuscanary").reply("I have found where it is set.")
	s.stop()
	s.edit("hr/payroll/filecanary.csv").reply("It is now salarycanary.").
		prompt("Rotate certs/promptcanary.key").reply("It is rotated.").
		prompt("Tidy the cart").edit("cart.go").reply("It is tidy.").stop()
	wantTexts(t, m.list(), "Tidy the cart", "Goal: Tidy the cart\nFiles changed: cart.go")
	for _, canary := range []string{"filecanary", "salarycanary", "promptcanary"} {
		if files := m.onDisk(canary); files != nil {
			t.Errorf("%s is in %q", canary, files)
		}
	}
	wantNone(t, "the settings", m.run("config"), "evil", "/etc")
}
