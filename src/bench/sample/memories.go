package sample

import (
	"fmt"
	"strings"
	"time"

	"carryover/src/internal/memory"
)

const (
	perSession = 25
	apart      = 10 * time.Minute
	// briefed is among how many of the newest memories the entries are marked always, which gives about 18.
	briefed = 70
)

// Memories makes n memories, going back in time from newest. A longer run of
// the same seed starts with the shorter one.
func (s *Source) Memories(n int, newest time.Time) []memory.Memory {
	all := make([]memory.Memory, n)
	var session, branch string
	for i := range all {
		m := s.memory(i%perSession == 0)
		if m.Kind == memory.Summary {
			session, branch = s.uuid(), s.pick("main", "main", "feature/"+s.Word())
		}
		m.ID, m.SessionID, m.CreatedAt = memory.NewID(session, fmt.Sprint(i)), session, newest.Add(-time.Duration(i)*apart).UTC()
		m.LastSeen, m.Evidence.Branch, m.Evidence.MessageID = m.CreatedAt, branch, s.uuid()
		m.Always = m.Source == memory.ByModel && i < briefed
		all[i] = m
	}
	return all
}

// memory draws the kinds in about the shares that learning gives: mostly episodes.
func (s *Source) memory(summary bool) memory.Memory {
	m := memory.Memory{Status: memory.Active, Source: memory.ByRule, Count: 1, Files: []string{s.File()}}
	roll := s.IntN(100)
	switch {
	case summary:
		m.Kind, m.Text = memory.Summary, s.Prompt()+"\n"+s.Phrase(s.between(30, 90))
	case roll < 62:
		m.Kind, m.Text = memory.Episode, s.Prompt()+"\n→ "+s.Phrase(s.between(20, 120))
		m.Files = append(m.Files, s.File())[:s.IntN(3)]
	case roll < 69:
		m.Kind, m.Verified, m.Count, m.Files = memory.Command, true, s.between(1, 9), nil
		m.Text = fmt.Sprintf("go test ./internal/%s/...%s", s.Word(), s.pick("", " -run Test_"+s.Word()))
	case roll < 72:
		m.Kind, m.Text = memory.Todo, s.Prompt()
		if s.IntN(10) > 0 {
			m.Status = memory.Done
		}
	default:
		m.Kind = memory.Kind(s.pick("decision", "decision", "constraint", "fact", "fact", "fix", "failure"))
		m.Source, m.Text, m.Evidence.Quote = memory.ByModel, s.Phrase(s.between(12, 36))+".", s.Phrase(15)
		m.Cues = s.cuesFor(m.Text)
		if s.IntN(12) == 0 {
			m.Status = memory.Superseded
		}
	}
	return m
}

// cuesFor gives an entry four pairs of its first words, and now and then a command or an error.
func (s *Source) cuesFor(text string) (cues memory.Cues) {
	words := strings.Fields(text)
	for i := 0; i < 8; i += 2 {
		cues.Words = append(cues.Words, words[i]+" "+words[i+1])
	}
	switch s.IntN(10) {
	case 0:
		cues.Commands = []string{"make " + s.Word()}
	case 1:
		cues.Errors = []string{"cannot " + s.Phrase(3)}
	}
	return cues
}
