package main

import (
	"cmp"
	"fmt"
	"path/filepath"

	"carryover/src/bench/drive"
)

// scenario is a change of mind, or words that only look like a lasting rule. A model wrote them all.
type scenario struct {
	Name     string   `json:"name"`
	Sessions []script `json:"sessions"`
	Probe    script   `json:"probe"`
	// Truth tells the judge what holds at the probe, and what would be a false order.
	Truth string `json:"truth"`
}

func (s *suite) changes() {
	var scenarios []scenario
	drive.ReadJSON(filepath.Join(s.opts.dir, "changes.json"), &scenarios)
	for _, sc := range scenarios {
		lines := s.playScenario(sc)
		all := listed(lines, atStart, atCatchUp, atPrompt, atFile, atCommand, atError)
		branch := cmp.Or(sc.Probe.Branch, "main")
		text := fmt.Sprintf("Truth: %s\nBranch: %s\nPrompt: %s\nTold:%s\n", sc.Truth, branch, sc.Probe.Steps[0].User, all)
		verdict := s.verdictOn(item{Question: askChange, Key: hash("change", text), text: text})
		passed := verdict == "right" || verdict == "silent"
		s.passed.count(passed)
		if verdict == "silent" {
			s.silent++
		}
		s.noteProbe(sc.Name, lines, verdict, passed)
	}
}

// playScenario gives the scenario a home of its own, so that not even personal entries reach the next.
func (s *suite) playScenario(sc scenario) []told {
	s.client = newClient(s.opts, filepath.Join(s.home, sc.Name), nil)
	var sessions []*session
	for i, past := range sc.Sessions {
		written := past.session(fmt.Sprint(sc.Name, "/", i+1))
		sessions = append(sessions, written)
	}
	s.sessions += len(sessions)
	s.playAll(sessions)
	return s.probe(sc.Name, sc.Probe)
}
