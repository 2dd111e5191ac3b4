package main

import (
	"cmp"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"carryover/src/internal/agent"
	"carryover/src/internal/agent/known"
	"carryover/src/internal/memory"
)

// pastSession is what was said in one transcript of a developer's history.
type pastSession struct {
	id       string
	bytes    int64
	started  time.Time
	messages []agent.Event
	// heldOut says that nobody looked at it while the ranking was made.
	heldOut bool
}

// readSessions reads a history, oldest first. All of b is held out, and a from its 41st session on.
func readSessions(folder string) (sessions []pastSession, err error) {
	files, _ := filepath.Glob(filepath.Join(folder, "*.jsonl"))
	for _, file := range files {
		s, err := readSession(file)
		if err != nil {
			return nil, err
		}
		sessions = append(sessions, s)
	}
	slices.SortStableFunc(sessions, func(a, b pastSession) int { return a.started.Compare(b.started) })
	for i := range sessions {
		sessions[i].heldOut = filepath.Base(folder) == "b" || filepath.Base(folder) == "a" && i >= 40
	}
	return sessions, nil
}

func readSession(file string) (pastSession, error) {
	s := pastSession{id: strings.TrimSuffix(filepath.Base(file), ".jsonl")}
	info, err := os.Stat(file)
	if err != nil {
		return s, err
	}
	s.bytes = info.Size()
	transcript, err := known.For(file).Open(file, agent.Position{})
	if err != nil {
		return s, err
	}
	defer transcript.Close()
	for e, err := range agent.Events(transcript) {
		if err != nil {
			return s, err
		}
		if s.started.IsZero() && !e.Aside {
			s.started = e.At
		}
		if slices.Contains([]agent.Kind{agent.Prompt, agent.Reply, agent.Plan, agent.Report}, e.Kind) {
			s.messages = append(s.messages, e)
		}
	}
	return s, nil
}

// turnsOf maps each message to the prompt that opens its turn, as the episodes draw the turns: a mere "yes" opens none.
func turnsOf(sessions []pastSession, episodes []memory.Memory) map[string]string {
	opens := map[string]bool{}
	for _, episode := range episodes {
		opens[episode.Evidence.MessageID] = true
	}
	turns := map[string]string{}
	for _, s := range sessions {
		current := ""
		for _, m := range s.messages {
			if opens[m.ID] {
				current = m.ID
			}
			turns[m.ID] = cmp.Or(current, m.ID)
		}
	}
	return turns
}

// paragraphs are the baseline's documents: every message, in pieces of about a passage's size.
func paragraphs(sessions []pastSession, turns map[string]string) (docs []memory.Memory) {
	const wordsEach = 100
	for _, s := range sessions {
		for _, m := range s.messages {
			for piece := range slices.Chunk(strings.Fields(m.Text), wordsEach) {
				origin := memory.Evidence{MessageID: turns[m.ID]}
				docs = append(docs, memory.Memory{Kind: memory.Episode, Text: strings.Join(piece, " "), SessionID: s.id, Evidence: origin})
			}
		}
	}
	return docs
}

// phrase is a few words of one reply.
type phrase struct {
	text    string
	session pastSession
}

// distinctivePhrases draws runs of six words from anywhere in the replies, such that no other session has the same run.
func distinctivePhrases(sessions []pastSession, count int) (phrases []phrase) {
	const length = 6
	var all []phrase
	sessionsWith := map[string]map[string]bool{}
	for _, s := range sessions {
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
					all = append(all, phrase{text, s})
				}
			}
		}
	}
	all = slices.DeleteFunc(all, func(p phrase) bool { return len(sessionsWith[plainly(p.text)]) > 1 })
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all[:min(count, len(all))]
}

func plainly(text string) string { return strings.Join(plainWords(text), " ") }
