package main

import (
	"cmp"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"carryover/src/bench/drive"
	"carryover/src/internal/agent"
	"carryover/src/internal/agent/known"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
)

// history is what was said in one developer's transcripts.
type history struct {
	name  string
	bytes int64
	// sessions come oldest first.
	sessions []pastSession
	// turns maps each message to the prompt that opens its turn, as the episodes draw the turns: a mere "yes" opens none.
	turns map[string]string
}

type pastSession struct {
	id       string
	started  time.Time
	messages []agent.Event
}

func readHistory(folder string, episodes []memory.Memory) history {
	h := history{name: filepath.Base(folder), turns: map[string]string{}}
	for _, file := range drive.Must(filepath.Glob(filepath.Join(folder, "*.jsonl"))) {
		h.bytes += workspace.FileSize(file)
		h.sessions = append(h.sessions, readSession(file))
	}
	slices.SortStableFunc(h.sessions, func(a, b pastSession) int { return a.started.Compare(b.started) })
	for _, s := range h.sessions {
		current := ""
		for _, m := range s.messages {
			if slices.ContainsFunc(episodes, func(e memory.Memory) bool { return e.Evidence.MessageID == m.ID }) {
				current = m.ID
			}
			h.turns[m.ID] = cmp.Or(current, m.ID)
		}
	}
	return h
}

func readSession(file string) pastSession {
	s := pastSession{id: strings.TrimSuffix(filepath.Base(file), ".jsonl")}
	for e, err := range agent.Events(known.For(file), file, agent.Position{}) {
		drive.Check(err)
		if s.started.IsZero() && !e.Aside {
			s.started = e.At
		}
		if slices.Contains([]agent.Kind{agent.Prompt, agent.Reply, agent.Plan, agent.Report}, e.Kind) {
			s.messages = append(s.messages, e)
		}
	}
	return s
}

// part says whether anybody looked at the sessions while the ranking was made. All of b is held out, and a from its 41st session on.
func (h history) part(sessions ...string) string {
	for i, s := range h.sessions {
		if slices.Contains(sessions, s.id) && (h.name == "b" || h.name == "a" && i >= 40) {
			return "held out"
		}
	}
	return "read"
}

// paragraphs are the baseline's documents: every message, in pieces of about a passage's size.
func (h history) paragraphs() (docs []memory.Memory) {
	const wordsEach = 100
	for _, s := range h.sessions {
		for _, m := range s.messages {
			for piece := range slices.Chunk(strings.Fields(m.Text), wordsEach) {
				turn := memory.Memory{ID: h.turns[m.ID], Kind: memory.Episode, Text: strings.Join(piece, " "), SessionID: s.id}
				turn.Evidence.MessageID = turn.ID
				docs = append(docs, turn)
			}
		}
	}
	return docs
}

// phrase is a few words of one reply.
type phrase struct{ text, session string }

// distinctivePhrases draws runs of six words from anywhere in the replies, such that no other session has the same run.
func (h history) distinctivePhrases(count int) []phrase {
	const length = 6
	var all []phrase
	sessionsWith := map[string]map[string]bool{}
	for _, s := range h.sessions {
		for _, m := range s.messages {
			words := slices.DeleteFunc(strings.Fields(strings.ReplaceAll(m.Text, `"`, "")),
				func(w string) bool { return len(plainWords(w)) == 0 })
			for i := 0; i+length <= len(words); i++ {
				text := strings.Join(words[i:i+length], " ")
				if sessionsWith[plainly(text)] == nil {
					sessionsWith[plainly(text)] = map[string]bool{}
				}
				sessionsWith[plainly(text)][s.id] = true
				if m.Kind == agent.Reply {
					all = append(all, phrase{text, s.id})
				}
			}
		}
	}
	all = slices.DeleteFunc(all, func(p phrase) bool { return len(sessionsWith[plainly(p.text)]) > 1 })
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all[:min(count, len(all))]
}

func plainly(text string) string { return strings.Join(plainWords(text), " ") }
