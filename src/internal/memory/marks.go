package memory

import (
	"slices"
	"strings"
)

// Marks are the words that set a memory apart in a list.
func (m Memory) Marks() (marks []string) {
	add := func(applies bool, word string) {
		if applies {
			marks = append(marks, word)
		}
	}
	add(m.Project != "", m.Project)
	add(m.Status != Active, string(m.Status))
	add(m.Guess() && len(m.Guards) == 0, "unconfirmed")
	add(len(m.Gone) > 0, m.GoneMark())
	add(m.Pinned, "pinned")
	add(m.Always, "always")
	add(m.Until != "", "until "+m.Until)
	add(m.Branch != "", "on "+m.Branch)
	add(len(m.Guards) > 0, "guarded")
	add(m.Global && m.Kind != Note, "personal")
	add(m.SharedFile != "", "from the repository")
	add(m.SharedAs != "", "shared")
	add(m.Verified, "verified")
	return marks
}

// Moments say in words when a memory is told.
func (m Memory) Moments() []string {
	moments := []string{}
	add := func(when string, cues ...string) {
		cues = slices.DeleteFunc(slices.Clone(cues), func(cue string) bool { return cue == "" })
		if len(cues) > 0 {
			moments = append(moments, when+" `"+strings.Join(cues, "`, `")+"`")
		}
	}
	switch {
	case m.Status != Active:
		return append(moments, "Not while it is "+string(m.Status))
	case m.Guess():
		return append(moments, "Not until you keep it: an earlier release only guessed it")
	case m.Pinned || m.Always:
		moments = append(moments, "In every briefing")
	case m.Claim() != OnCue:
		moments = append(moments, "In the briefing if there is room, and else when a prompt shares its words")
	}
	add("When a prompt says", m.Cues.Words...)
	if m.Entry() {
		add("On opening", m.Files...)
	}
	add("On running", append([]string{m.Cues.Command}, m.Cues.Commands...)...)
	add("At the error", append([]string{m.Cues.Error}, m.Cues.Errors...)...)
	add("Only on the branch", m.Branch)
	add("Only until", m.Until)
	return moments
}
