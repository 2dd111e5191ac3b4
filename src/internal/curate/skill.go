package curate

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/goccy/go-yaml"

	"carryover/src/internal/evidence/stale"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/words"
	"carryover/src/internal/store"
)

// The client's limits, in characters.
const longestSkillName, longestSkillDescription = 64, 1024

// planSkill works out the skill that a procedure becomes. With an empty name it makes one up.
func planSkill(w *workspace.Workspace, p Promotion, name string) (Promotion, error) {
	m := p.Memories[0]
	folder := filepath.Join(w.Project.Root, ".claude")
	if m.Global {
		folder = w.Env.ClaudeDir()
	}
	switch {
	case len(p.Memories) > 1:
		return p, refusef("each procedure becomes a skill of its own; promote them one at a time, or name one file with --to")
	case !m.Global && !stale.JudgesFiles(w.Project.Root):
		return p, refusef("project %s has no folder on this machine; run promote inside it", w.Project.Name)
	case strings.Contains(m.Text, "!`") || strings.Contains(m.Text, "```!"):
		return p, refusef("in a skill, the client runs a command that has ! at its backquote; reword %s first", m.ID)
	case name == "":
		name = skillName(m)
	case name != slug(name) || len(name) > longestSkillName:
		return p, refusef("a skill's name is at most %d small letters, digits and hyphens, such as cut-release", longestSkillName)
	}
	header, err := yaml.Marshal(struct {
		Name        string `yaml:"name"`
		Description string `yaml:"description"`
	}{name, skillDescription(m)})
	if err != nil {
		return p, fmt.Errorf("encode the skill's frontmatter: %w", err)
	}
	p.Skill = name
	p.File = filepath.Join(folder, "skills", name, "SKILL.md")
	p.Added = "---\n" + string(header) + "---\n\n" + strings.TrimSpace(memory.Printable(m.Text)) + "\n"
	p.before, _ = readInstructions(p.File) // one that cannot be read is somebody's
	if string(p.before) == p.Added {
		p.Added = ""
		return p, nil
	}
	// The user's and the project's skills and commands share their names, and one hides the other.
	for _, home := range []string{folder, w.Env.ClaudeDir()} {
		for _, taken := range []string{filepath.Join(home, "skills", name), filepath.Join(home, "commands", name+".md")} {
			if _, missing := os.Lstat(taken); missing == nil {
				return p, refusef("%s is there already, and stays as it is; choose another name with --name", taken)
			}
		}
	}
	return p, nil
}

// skillName is made of the first cue that has letters for one, or else of the text's opening words.
func skillName(m memory.Memory) string {
	const mostWords = 4
	opening, _, _ := strings.Cut(m.Text, ":")
	for _, phrase := range append(m.Cues.Clone().Words, opening) {
		parts := strings.Split(slug(phrase), "-")
		name := strings.Join(parts[:min(len(parts), mostWords)], "-")
		if name != "" && len(name) <= longestSkillName {
			return name
		}
	}
	return "procedure-" + memory.NewID(m.ID)
}

func slug(text string) string {
	isBreak := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }
	return strings.Join(strings.FieldsFunc(strings.ToLower(words.Unaccent(text)), isBreak), "-")
}

// skillDescription is all that the model sees of a skill until it uses it, so it says when to.
func skillDescription(m memory.Memory) string {
	const opening = 160
	when := "Use when asked to do this job"
	if len(m.Cues.Words) > 0 {
		when = "Use when the request is about " + strings.Join(m.Cues.Words, ", ")
	}
	return memory.Clip(memory.OneLine(when+". "+memory.Clip(m.Text, opening)), longestSkillDescription)
}

// Promoted reports whether a file of instructions, or one that was promoted to, has a memory's text.
func Promoted(w *workspace.Workspace, m memory.Memory) bool {
	return len(instructionsWith(w, []store.Row{{Memory: m}})) > 0
}
