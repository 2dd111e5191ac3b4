//go:build unix

package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"carryover/src/internal/project/textfile"
)

const releaseSteps = "Cut a release: run `make dist`, then \"tag\" it # as v1: never by hand"

func TestAProcedureBecomesASkill(t *testing.T) {
	m := parallelMachine(t)
	id := m.remember("--kind", "procedure", releaseSteps)
	file := filepath.Join(m.project, ".claude/skills/cut-a-release/SKILL.md")
	wantText(t, "what is shown", m.try("n\n", "promote", id).stdout, file, "+ name: cut-a-release", "+ "+releaseSteps)
	if _, err := os.Stat(filepath.Dir(file)); err == nil {
		t.Error("it was written without consent")
	}
	m.run("promote", "--yes", id)
	header, body, _ := textfile.Frontmatter(fileText(t, file))
	var skill struct{ Name, Description string }
	must(t, yaml.Unmarshal([]byte(header), &skill))
	if skill.Name != "cut-a-release" || strings.TrimSpace(body) != releaseSteps {
		t.Errorf("the skill is %+v: %s", skill, body)
	}
	wantText(t, "the description", skill.Description, "Use when", releaseSteps)
	wantText(t, "a second promotion", m.run("promote", "--yes", id), "already")
	o := m.try("", "forget", id)
	wantText(t, "forget", o.stdout+o.stderr, file)

	accented := m.remember("--kind", "procedure", "Publicar la versión: `make release`")
	wantText(t, "a name from accented words", m.run("promote", "--dry-run", accented), "+ name: publicar-la-version")

	m.run("promote", "--yes", "--name", "expenses", m.remember("--global", "--kind", "procedure", "File expenses with `claim send`"))
	wantText(t, "the personal skill", fileText(t, filepath.Join(m.home, ".claude/skills/expenses/SKILL.md")), "claim send")
}

func TestPromotingLeavesSomebodysSkillAlone(t *testing.T) {
	m := parallelMachine(t)
	id := m.remember("--kind", "procedure", releaseSteps)
	theirs := filepath.Join(m.project, ".claude/skills/cut-a-release/SKILL.md")
	putFile(t, theirs, "Ask Ana.\n")
	for why, args := range map[string][]string{
		"--name":        {id},
		"small letters": {id, "--name", "../up"},
		"one at a time": {id, m.remember("Prices are kept in cents")},
		"client runs":   {m.remember("--kind", "procedure", "To start afresh use !`make clean` first")},
	} {
		wantText(t, "the refusal", m.try("", append([]string{"promote", "--yes"}, args...)...).stderr, why)
	}
	if all, _ := filepath.Glob(filepath.Join(m.project, ".claude/*/*")); len(all) != 1 || fileText(t, theirs) != "Ask Ana.\n" {
		t.Errorf("there are %q", all)
	}
}
