package main

import (
	"bytes"
	"context"
	_ "embed"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
	"carryover/src/internal/store"
)

// The questions are model-labelled, by a model that had not seen the ranking. Half of them avoid the answer's own words.
//
//go:embed questions.jsonl
var questionsFile []byte

var keptHome = flag.String("home", "", "a folder in which said and scale keep their databases from one run to the next")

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

// finder returns a query's five best hits.
type finder func(query string) ([]memory.Memory, error)

// saidResults gathers the results of all histories.
type saidResults struct {
	bm25, words, model, fused found
	transcriptBytes           int64
	// wordsBytes is the size of the databases without vectors, and fusedBytes with them.
	wordsBytes, fusedBytes int64
}

// askedOf is what one history is asked.
type askedOf struct {
	phrases   []phrase
	questions []question
	turns     map[string]string
	heldOut   map[string]bool
}

func allThatWasSaid(p product, folder string) error {
	if *keptHome != "" {
		p.home = *keptHome
	}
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
		if err := results.measure(p, filepath.Join(folder, name), own); err != nil {
			return fmt.Errorf("history %s: %w", name, err)
		}
	}
	results.print()
	return sizeForWholeTranscripts(p, filepath.Join(folder, "../transcripts/entire-cli"))
}

// sizeForWholeTranscripts measures transcripts as the client wrote them. Those of the histories have their tool output clipped.
func sizeForWholeTranscripts(p product, folder string) error {
	p, err := p.in("whole")
	if err != nil {
		return err
	}
	if _, err := p.run(nil, "import", folder, "--project", p.dir); err != nil {
		return err
	}
	sessions, err := readSessions(folder)
	if err != nil {
		return err
	}
	var transcripts, database int64
	for _, s := range sessions {
		transcripts += s.bytes
	}
	if err := p.addDatabaseSize(&database); err != nil {
		return err
	}
	share := 100 * float64(database) / float64(transcripts)
	fmt.Printf("For %.1f MB of transcripts that are not clipped, the database takes %.1f%%.\n\n", float64(transcripts)/1e6, share)
	return nil
}

func (r *saidResults) measure(p product, folder string, questions []question) error {
	p, err := p.in(filepath.Base(folder))
	if err != nil {
		return err
	}
	if _, err := p.run(nil, "import", folder, "--project", p.dir); err != nil {
		return err
	}
	sessions, err := readSessions(folder)
	if err != nil {
		return err
	}
	episodes, err := p.memories("list", "--json", "--limit", "0", "--kind", "episode")
	if err != nil {
		return err
	}
	asked := askedOf{distinctivePhrases(sessions, 100), questions, turnsOf(sessions, episodes), map[string]bool{}}
	for _, s := range sessions {
		asked.heldOut[s.id] = s.heldOut
		r.transcriptBytes += s.bytes
	}
	if err := asked.put(&r.bm25, bestTurns(newBM25(paragraphs(sessions, asked.turns)))); err != nil {
		return err
	}
	if err := asked.put(&r.words, p.topFive); err != nil {
		return err
	}
	if err := p.addDatabaseSize(&r.wordsBytes); err != nil {
		return err
	}
	return r.measureMeaning(p, asked)
}

func (r *saidResults) measureMeaning(p product, asked askedOf) error {
	p, err := p.withMeaning()
	if err != nil || p.env == nil {
		return err
	}
	if err := p.addDatabaseSize(&r.fusedBytes); err != nil {
		return err
	}
	alone, err := p.openModel()
	if err != nil {
		return err
	}
	defer alone.store.Close()
	if err := asked.put(&r.model, alone.nearestTurns); err != nil {
		return err
	}
	return asked.put(&r.fused, p.topFive)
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

func (p product) topFive(query string) ([]memory.Memory, error) {
	return p.memories("search", "--json", "--limit", "5", "--", query)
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

func (p product) addDatabaseSize(total *int64) error {
	out, err := p.run(nil, "status", "--json")
	if err != nil {
		return err
	}
	var status struct{ Database struct{ Path string } }
	if err := json.Unmarshal(out, &status); err != nil {
		return err
	}
	info, err := os.Stat(status.Database.Path)
	if err != nil {
		return err
	}
	*total += info.Size()
	return nil
}

func (r *saidResults) print() {
	w := r.words
	fmt.Printf("Three histories: a phrase's session, or a model-labelled question's turn, in the top 5\n\n"+
		"| ranking | phrases, read (%d) | phrases, held out (%d) | questions, read (%d) | questions, held out (%d) "+
		"| all questions | paraphrased | targets |\n|---|---|---|---|---|---|---|---|\n",
		w.phrases[0].n, w.phrases[1].n, w.questions[0].n, w.questions[1].n)
	row := func(name string, f found, targets string) {
		if f.all.n > 0 {
			fmt.Printf("| %s | %s | %s | %s | %s | %s | %s | %s |\n",
				name, f.phrases[0], f.phrases[1], f.questions[0], f.questions[1], f.all, f.paraphrased, targets)
		}
	}
	row("plain BM25", r.bm25, "")
	row("search by words", r.words, "95, 70")
	row("the embedding model alone", r.model, "")
	row("search by words and meaning", r.fused, "95, 85")
	share := func(bytes int64) float64 { return 100 * float64(bytes) / float64(r.transcriptBytes) }
	fmt.Printf("\nThe databases take %.1f%% of the histories' %.1f MB", share(r.wordsBytes), float64(r.transcriptBytes)/1e6)
	if r.fusedBytes > 0 {
		fmt.Printf(", and %.1f%% with vectors", share(r.fusedBytes))
	}
	fmt.Print(" (target: under 10).\n")
}
