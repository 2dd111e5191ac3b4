//go:build unix

package tests

import (
	"testing"
)

func TestAProjectThatIsOffIsNotReadFromAnother(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.remember("Salaries of the shop are public")
	payroll := m.repository("payroll")
	id := payroll.remember("Salaries rise in March")
	c := m.connect()
	wantText(t, "while it is on", c.call("search", fields{"query": "salaries", "all_projects": true}), "March")

	for _, section := range []string{"payroll", payroll.project} {
		m.settings("projects:\n  " + section + ":\n    mode: off\n")
		found := c.call("search", fields{"query": "salaries", "all_projects": true})
		wantText(t, "search", found, "public")
		wantNone(t, "search", found, "March")
		for _, project := range []string{"payroll", payroll.project} {
			wantText(t, "get", c.call("get", fields{"id": id, "project": project}), "error: memory is off in project payroll")
		}
		wantNone(t, "the terminal's search", m.run("search", "salaries", "--all-projects"), "March")
		wantText(t, "Claude's shell", m.with("CLAUDECODE=1").try("", "list", "--project", "payroll").stderr, "memory is off")
		wantText(t, "its owner", payroll.run("list"), "March")
	}
}
