package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/goccy/go-json"
	"golang.org/x/sync/errgroup"

	"carryover/src/bench/drive"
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
func (c conversation) episodes(afterName string) (all []memory.Memory, err error) {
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
			text := t.Speaker + afterName + t.Text
			all = append(all, memory.Memory{ID: t.ID, Kind: memory.Episode, Text: text, SessionID: session, CreatedAt: at, LastSeen: at})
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

func locomo(user drive.User, folder string) error {
	conversations, err := readConversations(folder)
	if err != nil {
		return err
	}
	// Search favours a text that opens with "Name:" when the query has that name. Coding sessions have no such turns.
	var labelled, unlabelled [rankings]recallAt
	other := user
	other.Home += "-unlabelled"
	for _, c := range conversations {
		var both errgroup.Group
		both.Go(func() error { return c.measure(user, ": ", &labelled) })
		both.Go(func() error { return c.measure(other, " - ", &unlabelled) })
		if err := both.Wait(); err != nil {
			return fmt.Errorf("conversation %s: %w", c.ID, err)
		}
	}
	fmt.Printf("LoCoMo, categories 1 to 4, %d questions\n\n", labelled[byWords].ten.n)
	fmt.Print("| ranking | R@5 | R@10 | R@10 without the boost for `Name:` |\n|---|---|---|---|\n")
	for r := range rankings {
		if labelled[r].ten.n > 0 {
			fmt.Printf("| %s | %s | %s | %s |\n", r, labelled[r].five, labelled[r].ten, unlabelled[r].ten)
		}
	}
	fmt.Println()
	return nil
}

func readConversations(folder string) (all []conversation, err error) {
	files, _ := filepath.Glob(filepath.Join(folder, "*.json"))
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		var conversations []conversation
		if err := json.Unmarshal(content, &conversations); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		all = append(all, conversations...)
	}
	return all, nil
}

func (c conversation) measure(user drive.User, afterName string, scores *[rankings]recallAt) error {
	episodes, err := c.episodes(afterName)
	if err != nil {
		return err
	}
	user, err = inProject(user, c.ID)
	if err != nil {
		return err
	}
	if err := user.Import(episodes); err != nil {
		return err
	}
	baseline := newBM25(episodes)
	return contest{
		user: user, limit: 10, nearest: modelAlone.search,
		baseline: func(query string) ([]memory.Memory, error) { return baseline.search(query, 10), nil },
		score:    func(r ranking, find finder) error { return c.ask(&scores[r], find) },
	}.run()
}

var turnID = regexp.MustCompile(`D\d+:\d+`)

func (c conversation) ask(score *recallAt, search finder) error {
	for _, q := range c.Questions {
		evidence := slices.Compact(slices.Sorted(slices.Values(turnID.FindAllString(fmt.Sprint(q.Evidence), -1))))
		if q.Category > 4 || len(evidence) == 0 {
			continue
		}
		found, err := search(q.Text)
		if err != nil {
			return err
		}
		score.add(found, evidence)
	}
	return nil
}
