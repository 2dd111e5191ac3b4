package main

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"

	"carryover/src/bench/drive"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
)

// The questions are model-labelled, by a model that had not seen the ranking. Half of them avoid the answer's own words.
//
//go:embed questions.jsonl
var questionsFile []byte

type question struct {
	History     string
	Question    string
	Paraphrased bool
	Answers     []struct{ Session, Turn string }
}

func allThatWasSaid(user drive.User, folder string) {
	s := newScores()
	var transcriptBytes int64
	databaseBytes := map[string]int64{} // when each ranking was asked
	for _, name := range []string{"a", "b", "c"} {
		user := inProject(user, name)
		user.Run("import", filepath.Join(folder, name), "--project", user.Project)
		var episodes []memory.Memory
		user.Decode(&episodes, "list", "--json", "--limit", "0", "--kind", "episode")
		h := readHistory(filepath.Join(folder, name), episodes)
		transcriptBytes += h.bytes
		index := newBM25(h.paragraphs())
		baseline := func(query string) []memory.Memory { return bestOfEachTurn(index.search(query, 200), 5) }
		compare(user, 5, baseline, func(ranking string, find finder) {
			databaseBytes[ranking] += workspace.FileSize(databasePath(user))
			h.ask(s, ranking, find)
		})
	}
	s.print("Three histories: a phrase's session, or a model-labelled question's turn, in the top 5",
		"phrases, read", "phrases, held out", "questions, read", "questions, held out", "all questions", "paraphrased")
	drive.Header(fmt.Sprintf("The databases beside the histories' %.1f MB", float64(transcriptBytes)/1e6), "for", "share")
	for _, ranking := range s.rankings[1:] {
		drive.Line(ranking, fmt.Sprintf("%.1f%%", 100*float64(databaseBytes[ranking])/float64(transcriptBytes)))
	}
}

func (h history) ask(s *scores, ranking string, find finder) {
	for _, p := range h.distinctivePhrases(100) {
		found := count(find(p.text), func(m memory.Memory) bool { return m.SessionID == p.session })
		s.add(ranking, "phrases, "+h.part(p.session), min(found, 1), 1)
	}
	for _, q := range drive.ParseLines[question](questionsFile) {
		if q.History != h.name {
			continue
		}
		var sessions, turns []string
		for _, answer := range q.Answers {
			sessions = append(sessions, answer.Session)
			turns = append(turns, h.turns[answer.Turn])
		}
		isAnswer := func(m memory.Memory) bool {
			return m.Kind == memory.Episode && slices.Contains(turns, m.Evidence.MessageID)
		}
		found := min(count(find(q.Question), isAnswer), 1)
		s.add(ranking, "questions, "+h.part(sessions...), found, 1)
		s.add(ranking, "all questions", found, 1)
		if q.Paraphrased {
			s.add(ranking, "paraphrased", found, 1)
		}
	}
}
