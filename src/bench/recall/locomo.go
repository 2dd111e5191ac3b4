package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/goccy/go-json"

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
func (c conversation) episodes(afterName string) (all []memory.Memory) {
	for n := 1; c.Sessions[fmt.Sprint("session_", n)] != nil; n++ {
		session := fmt.Sprint("session_", n)
		var turns []struct {
			Speaker, Text string
			ID            string `json:"dia_id"`
		}
		var date string
		drive.Check(json.Unmarshal(c.Sessions[session], &turns))
		drive.Check(json.Unmarshal(c.Sessions[session+"_date_time"], &date))
		at := drive.Must(time.Parse("3:04 pm on 2 January, 2006", date))
		for _, t := range turns {
			text := t.Speaker + afterName + t.Text
			all = append(all, memory.Memory{ID: t.ID, Kind: memory.Episode, Text: text, SessionID: session, CreatedAt: at, LastSeen: at})
		}
	}
	return all
}

// Search favours a text that opens with "Name:" when the query has that name. Coding sessions have no such turns.
const unlabelled = " without the boost for `Name:`"

func locomo(user drive.User, folder string) {
	s := newScores()
	for _, file := range drive.Must(filepath.Glob(filepath.Join(folder, "*.json"))) {
		var conversations []conversation
		drive.ReadJSON(file, &conversations)
		for _, c := range conversations {
			c.measure(inProject(user, c.ID), ": ", s, "")
			c.measure(inProject(user, c.ID+"-unlabelled"), " - ", s, unlabelled)
		}
	}
	s.print("LoCoMo, categories 1 to 4: the mean share of a question's evidence", "R@5", "R@10", "R@10"+unlabelled)
}

var turnID = regexp.MustCompile(`D\d+:\d+`)

func (c conversation) measure(user drive.User, afterName string, s *scores, variant string) {
	episodes := c.episodes(afterName)
	user.Import(episodes)
	baseline := newBM25(episodes)
	compare(user, 10, func(query string) []memory.Memory { return baseline.search(query, 10) }, func(ranking string, find finder) {
		for _, q := range c.Questions {
			evidence := slices.Compact(slices.Sorted(slices.Values(turnID.FindAllString(fmt.Sprint(q.Evidence), -1))))
			if q.Category > 4 || len(evidence) == 0 {
				continue
			}
			found := find(q.Text)
			isEvidence := func(m memory.Memory) bool { return slices.Contains(evidence, m.ID) }
			s.add(ranking, "R@5"+variant, count(found[:min(5, len(found))], isEvidence), len(evidence))
			s.add(ranking, "R@10"+variant, count(found, isEvidence), len(evidence))
		}
	})
}
