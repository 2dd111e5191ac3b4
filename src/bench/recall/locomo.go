package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
)

type conversation struct {
	ID        string                     `json:"sample_id"`
	Sessions  map[string]json.RawMessage `json:"conversation"`
	Questions []struct {
		Text     string   `json:"question"`
		Evidence []string `json:"evidence"`
		Category int      `json:"category"`
	} `json:"qa"`
}

// episodes makes one memory of each turn, with its session and date.
func (c conversation) episodes() (all []memory.Memory, err error) {
	for n := 1; ; n++ {
		session := fmt.Sprint("session_", n)
		var turns []struct {
			Speaker, Text string
			ID            string `json:"dia_id"`
		}
		var date string
		if c.Sessions[session] == nil {
			return all, nil
		}
		if err := json.Unmarshal(c.Sessions[session], &turns); err != nil {
			return nil, err
		}
		if err := json.Unmarshal(c.Sessions[session+"_date_time"], &date); err != nil {
			return nil, err
		}
		at, err := time.Parse("3:04 pm on 2 January, 2006", date)
		if err != nil {
			return nil, err
		}
		for _, t := range turns {
			all = append(all, memory.Memory{ID: t.ID, Kind: memory.Episode, Text: t.Speaker + ": " + t.Text, SessionID: session, CreatedAt: at, LastSeen: at})
		}
	}
}

// recallAt is the mean share of a question's evidence turns in the top 5 and the top 10.
type recallAt struct{ five, ten mean }

func (r *recallAt) add(found []memory.Memory, evidence []string) {
	share := func(top int) (sum float64) {
		for _, m := range found[:min(top, len(found))] {
			if slices.Contains(evidence, m.ID) {
				sum += 1 / float64(len(evidence))
			}
		}
		return sum
	}
	r.five.add(share(5))
	r.ten.add(share(10))
}

func locomo(p product, folder string) error {
	files, _ := filepath.Glob(filepath.Join(folder, "*.json"))
	var plain, lexical, fused recallAt
	for _, file := range files {
		var conversations []conversation
		content, err := os.ReadFile(file)
		if err == nil {
			err = json.Unmarshal(content, &conversations)
		}
		for _, c := range conversations {
			if err == nil {
				err = c.ask(p, &plain, &lexical, &fused)
			}
		}
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	fmt.Printf("LoCoMo, categories 1 to 4, %d questions\n\n| ranking | R@5 | R@10 |\n|---|---|---|\n", lexical.five.n)
	fmt.Printf("| plain BM25 | %s | %s |\n| carryover search | %s | %s |\n", plain.five, plain.ten, lexical.five, lexical.ten)
	if fused.five.n > 0 {
		fmt.Printf("| fused with %s | %s | %s |\n", os.Getenv("CARRYOVER_EMBEDDINGS_MODEL"), fused.five, fused.ten)
	}
	fmt.Print("| target | 65 | 75 |\n\n")
	return nil
}

var turnID = regexp.MustCompile(`D\d+:\d+`)

func (c conversation) ask(p product, plain, lexical, fused *recallAt) error {
	episodes, err := c.episodes()
	if err == nil {
		p, err = p.in(c.ID)
	}
	if err != nil {
		return err
	}
	rankings := map[*recallAt]product{lexical: p}
	if p.env = embeddingSettings(); len(p.env) > 0 {
		rankings[fused] = p
	}
	if err := p.take(episodes); err != nil {
		return err
	}
	if _, err := p.run(nil, "compress"); err != nil { // computes the vectors
		return err
	}
	baseline := newBM25(episodes)
	for _, q := range c.Questions {
		evidence := slices.Compact(slices.Sorted(slices.Values(turnID.FindAllString(fmt.Sprint(q.Evidence), -1))))
		if q.Category > 4 || len(evidence) == 0 {
			continue
		}
		plain.add(baseline.search(q.Text, 10), evidence)
		for score, p := range rankings {
			found, err := p.memories("search", "--json", "--limit", "10", "--", q.Text)
			if err != nil {
				return err
			}
			score.add(found, evidence)
		}
	}
	return nil
}
