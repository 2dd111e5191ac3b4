package main

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/goccy/go-json"

	"carryover/src/bench/drive"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store"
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

// found is how often one ranking has the right answer in its top five. Each pair is the part that was read, and the held-out part.
type found struct {
	phrases, questions [2]mean
	all, paraphrased   mean
}

// saidResults gathers the results of all histories.
type saidResults struct {
	found           [rankings]found
	transcriptBytes int64
	// databaseBytes is the size of the databases when each ranking was asked.
	databaseBytes [rankings]int64
}

// askedOf is what one history is asked.
type askedOf struct {
	phrases   []phrase
	questions []question
	turns     map[string]string
	heldOut   map[string]bool
}

func allThatWasSaid(user drive.User, folder string) error {
	var questions []question
	for line := range bytes.Lines(questionsFile) {
		var q question
		if err := json.Unmarshal(line, &q); err != nil {
			return fmt.Errorf("read the questions: %w", err)
		}
		questions = append(questions, q)
	}
	var results saidResults
	for _, name := range []string{"a", "b", "c"} {
		own := slices.DeleteFunc(slices.Clone(questions), func(q question) bool { return q.History != name })
		if err := results.measure(user, filepath.Join(folder, name), own); err != nil {
			return fmt.Errorf("history %s: %w", name, err)
		}
	}
	results.print()
	return nil
}

func (r *saidResults) measure(user drive.User, folder string, questions []question) error {
	user, err := inProject(user, filepath.Base(folder))
	if err != nil {
		return err
	}
	if _, err := user.Run("import", folder, "--project", user.Project); err != nil {
		return err
	}
	sessions, err := readSessions(folder)
	if err != nil {
		return err
	}
	var episodes []memory.Memory
	if err := user.Decode(&episodes, "list", "--json", "--limit", "0", "--kind", "episode"); err != nil {
		return err
	}
	database, err := databasePath(user)
	if err != nil {
		return err
	}
	asked := askedOf{distinctivePhrases(sessions, 100), questions, turnsOf(sessions, episodes), map[string]bool{}}
	for _, s := range sessions {
		asked.heldOut[s.id] = s.heldOut
		r.transcriptBytes += s.bytes
	}
	score := func(by ranking, find finder) error {
		r.databaseBytes[by] += workspace.FileSize(database)
		return asked.put(&r.found[by], find)
	}
	baseline := bestTurns(newBM25(paragraphs(sessions, asked.turns)))
	return contest{user: user, limit: 5, baseline: baseline, nearest: modelAlone.nearestTurns, score: score}.run()
}

func (a askedOf) put(f *found, find finder) error {
	for _, p := range a.phrases {
		hits, err := find(p.text)
		if err != nil {
			return err
		}
		f.phrases[part(p.session.heldOut)].count(slices.ContainsFunc(hits,
			func(m memory.Memory) bool { return m.SessionID == p.session.id }))
	}
	for _, q := range a.questions {
		hits, err := find(q.Question)
		if err != nil {
			return err
		}
		answered, heldOut := false, false
		for _, answer := range q.Answers {
			isAnswer := func(m memory.Memory) bool {
				return m.Kind == memory.Episode && m.Evidence.MessageID == a.turns[answer.Turn]
			}
			answered = answered || slices.ContainsFunc(hits, isAnswer)
			heldOut = heldOut || a.heldOut[answer.Session]
		}
		f.questions[part(heldOut)].count(answered)
		f.all.count(answered)
		if q.Paraphrased {
			f.paraphrased.count(answered)
		}
	}
	return nil
}

func part(heldOut bool) int {
	if heldOut {
		return 1
	}
	return 0
}

// bestTurns ranks turns by their best paragraph.
func bestTurns(index bm25) finder {
	return func(query string) ([]memory.Memory, error) { return fiveTurns(index.search(query, 200)), nil }
}

// nearestTurns ranks turns by their closest passage.
func (m modelAlone) nearestTurns(query string) ([]memory.Memory, error) {
	vector, err := m.embedder.EmbedQuery(context.Background(), query)
	if err != nil {
		return nil, err
	}
	matches, err := m.store.NearestPassages(vector, store.Filter{}, 50)
	if err != nil {
		return nil, err
	}
	var episodes []memory.Memory
	for _, match := range matches {
		turn, _, err := m.store.TurnOfPassage(match.N)
		if err != nil {
			return nil, err
		}
		rows, err := m.store.Load([]int64{turn.Episode})
		if err != nil {
			return nil, err
		}
		episodes = append(episodes, rows[0].Memory)
	}
	return fiveTurns(episodes), nil
}

func fiveTurns(ranked []memory.Memory) (turns []memory.Memory) {
	for _, m := range ranked {
		repeated := slices.ContainsFunc(turns, func(t memory.Memory) bool { return t.Evidence.MessageID == m.Evidence.MessageID })
		if !repeated && len(turns) < 5 {
			turns = append(turns, m)
		}
	}
	return turns
}

func (r *saidResults) print() {
	w := r.found[byWords]
	fmt.Printf("Three histories: a phrase's session, or a model-labelled question's turn, in the top 5\n\n"+
		"| ranking | phrases, read (%d) | phrases, held out (%d) | questions, read (%d) | questions, held out (%d) "+
		"| all questions | paraphrased |\n|---|---|---|---|---|---|---|\n",
		w.phrases[0].n, w.phrases[1].n, w.questions[0].n, w.questions[1].n)
	for by, f := range r.found {
		if f.all.n > 0 {
			fmt.Printf("| %s | %s | %s | %s | %s | %s | %s |\n",
				ranking(by), f.phrases[0], f.phrases[1], f.questions[0], f.questions[1], f.all, f.paraphrased)
		}
	}
	share := func(bytes int64) float64 { return 100 * float64(bytes) / float64(r.transcriptBytes) }
	fmt.Printf("\nThe databases take %.1f%% of the histories' %.1f MB", share(r.databaseBytes[byWords]), float64(r.transcriptBytes)/1e6)
	if r.databaseBytes[byBoth] > 0 {
		fmt.Printf(", and %.1f%% with vectors", share(r.databaseBytes[byBoth]))
	}
	fmt.Print(".\n")
}
