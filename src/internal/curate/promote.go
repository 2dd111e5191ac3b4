package curate

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"carryover/src/internal/agent"
	"carryover/src/internal/agent/known"
	"carryover/src/internal/brief"
	"carryover/src/internal/evidence/stale"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/textfile"
	"carryover/src/internal/project/workspace"
)

// promotedHeading stands above the lines that promoting adds.
const promotedHeading = "## Preferences"

// Promotion is a planned addition to the end of a file of instructions, or a new skill.
type Promotion struct {
	File string `json:"file"`
	// Added is empty if the client's files say it all already.
	Added string `json:"added"`
	// Skill is the name of the skill that File is, if it is one.
	Skill string `json:"skill,omitempty"`
	// Memories are all that were asked for.
	Memories []memory.Memory `json:"memories"`

	before []byte
}

// PlanPromotion works out how to write rules into a file that the client reads by itself. With an empty to it picks the file,
// and a procedure becomes a skill, for which a name may be given.
func PlanPromotion(w *workspace.Workspace, ids []string, to, skill string) (p Promotion, err error) {
	p.Memories, err = findFit(w, ids, promotable)
	if err != nil {
		return p, err
	}
	if to == "" && slices.ContainsFunc(p.Memories, func(m memory.Memory) bool { return m.Kind == memory.Procedure }) {
		return planSkill(w, p, skill)
	}
	if skill != "" {
		return p, refusef("--name is for a procedure that becomes a skill, and goes without --to")
	}
	p.File, err = instructionFile(w, p.Memories, to)
	if err != nil {
		return p, err
	}
	p.before, err = readInstructions(p.File)
	if err != nil {
		return p, err
	}
	text, _ := textfile.Decode(p.before) // readInstructions has checked it
	var items []string
	for _, m := range brief.Unwritten(w, p.Memories) {
		if !brief.HasRule(text, m.Text) {
			items = append(items, "- "+memory.OneLine(m.Text))
		}
	}
	p.Added = addition(p.before, text, items)
	return p, nil
}

// errLimited says why an entry cannot be written into a file.
var errLimited = errors.New("it holds only until a day or on a branch, and in a file it would hold for good")

func promotable(m memory.Memory) error {
	switch {
	case m.Limited():
		return errLimited
	case !m.Lasting() && !m.Guess():
		return fmt.Errorf("this %s is no rule; save the rule with `carryover remember` and promote that", m.Kind)
	case m.Status != memory.Active:
		return fmt.Errorf("it is %s, and only active memories are promoted", m.Status)
	}
	return nil
}

// instructionFile is the file that the user named, or else the usual one. Links are followed, so that the user sees where it leads.
func instructionFile(w *workspace.Workspace, memories []memory.Memory, to string) (string, error) {
	personal := slices.ContainsFunc(memories, func(m memory.Memory) bool { return m.Global })
	ofProject := slices.ContainsFunc(memories, func(m memory.Memory) bool { return !m.Global })
	var file string
	switch {
	case to == "" && personal && ofProject:
		return "", refusef("some are personal and some the project's; promote them apart, or name one file with --to")
	case to == "" && personal:
		file = filepath.Join(w.Env.ClaudeDir(), "CLAUDE.md")
	case !stale.JudgesFiles(w.Project.Root) && !filepath.IsAbs(w.FilePath(to)):
		return "", refusef("project %s has no folder on this machine; run promote inside it", w.Project.Name)
	case to == "":
		file = usualInstructions(w.Project.Root)
	default:
		file = namedInstructions(w, to)
	}
	if !readByAClient(w, file) {
		w.Warnf("no agent reads %s at the start of a session, so carryover goes on injecting what is written there", file)
	}
	_, missing := os.Lstat(file)
	if missing == nil {
		target, err := filepath.EvalSymlinks(file)
		if err != nil {
			return "", refusef("%s is a link that leads nowhere; remove it, or name another file with --to", file)
		}
		file = target
	}
	if !strings.EqualFold(filepath.Ext(file), ".md") {
		return "", refusef("%s is no Markdown file; give CLAUDE.md, AGENTS.md or a file in .claude/rules/", file)
	}
	return file, nil
}

func usualInstructions(root string) string {
	for _, name := range []string{"CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"} {
		file := filepath.Join(root, name)
		if workspace.FileSize(file) >= 0 {
			return file
		}
	}
	return filepath.Join(root, "CLAUDE.md")
}

// namedInstructions reads --to as other commands read a file's name. The folder of rules stands for one file in it.
func namedInstructions(w *workspace.Workspace, to string) string {
	file := filepath.FromSlash(w.FilePath(to))
	if !filepath.IsAbs(file) {
		file = filepath.Join(w.Project.Root, file)
	}
	if filepath.Base(file) == "rules" {
		return filepath.Join(file, "preferences.md")
	}
	return file
}

func readByAClient(w *workspace.Workspace, file string) bool {
	rules := []string{filepath.Join(w.Project.Root, ".claude", "rules"), filepath.Join(w.Env.ClaudeDir(), "rules")}
	return slices.Contains(rules, filepath.Dir(file)) || slices.ContainsFunc(known.Hooked(), func(client agent.Hooked) bool {
		return slices.Contains(client.InstructionFiles(w.Env, w.Project.Root, w.Project.Main), file)
	})
}

// readInstructions returns a file's bytes as they are, or none if it is not there yet.
func readInstructions(file string) ([]byte, error) {
	const largest = 250 << 10
	_, err := textfile.Read(file, largest)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("nothing was written: %w", err)
	}
	content, err := os.ReadFile(file)
	if err == nil && textfile.Check(content) != nil {
		return nil, fmt.Errorf("nothing was written: %s is in UTF-16; save it as UTF-8", file)
	}
	return content, err
}

// addition is what must follow a file's content, which reads as text, to put the items under their heading, with the file's own line ends.
func addition(content []byte, text string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	lines := strings.Split(text, "\n")
	lead := "" // the last line that is no item
	for _, line := range lines {
		if strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "- ") {
			lead = strings.TrimSpace(line)
		}
	}
	var added []string
	if lines[len(lines)-1] != "" {
		added = append(added, "") // the last line has no end yet
	}
	if lead != promotedHeading {
		endsBlank := len(lines) > 1 && lines[len(lines)-1] == "" && lines[len(lines)-2] == ""
		if strings.TrimSpace(text) != "" && !endsBlank {
			added = append(added, "")
		}
		added = append(added, promotedHeading, "")
	}
	lineEnd := "\n"
	if bytes.Contains(content, []byte("\r\n")) {
		lineEnd = "\r\n"
	}
	return strings.Join(append(added, items...), lineEnd) + lineEnd
}

// Promote makes a planned addition. It takes the pins off, since a pinned memory would still be injected.
func Promote(w *workspace.Workspace, p Promotion) error {
	now, err := readInstructions(p.File)
	if err != nil {
		return err
	}
	if !bytes.Equal(now, p.before) {
		return fmt.Errorf("nothing was written: %s has changed since it was shown; run promote again", p.File)
	}
	if err := appendTo(p.File, p.Added); err != nil {
		return fmt.Errorf("write %s: %w", p.File, err)
	}
	var pinned []string
	for _, m := range p.Memories {
		if err := notePromoted(w.Database(m.Global).Store, p.File); err != nil {
			return fmt.Errorf("note where it was promoted to: %w", err)
		}
		if m.Pinned {
			pinned = append(pinned, m.ID)
		}
	}
	if len(pinned) > 0 {
		_, err = SetPinned(w, pinned, false)
	}
	return err
}

// appendTo leaves all that the file holds, its permissions and its links as they are.
func appendTo(path, text string) error {
	if text == "" {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
