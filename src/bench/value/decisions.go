package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"carryover/src/bench/drive"
)

// task is a bug report whose right fix depends on a decision in a past chat.
type task struct {
	ID     string `json:"task_id"`
	Module string `json:"module"`
	Report string `json:"bug_report"`
	Policy string `json:"policy"`
	Chats  chats  `json:"conversations"`
}

type chat []struct{ Role, Text string }

// chats is one chat or, for an amended decision, a list of them in time order.
type chats []chat

func (c *chats) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*[]chat)(c)) == nil {
		return nil
	}
	*c = chats{nil}
	return json.Unmarshal(data, &(*c)[0])
}

// decisions learns all chats as one project's past, and probes each task.
func (s *suite) decisions() {
	var tasks []task
	drive.ReadJSON(filepath.Join(s.opts.data, "decisions", "tasks.json"), &tasks)
	var decoys []struct{ Turns chat }
	drive.ReadJSON(filepath.Join(s.opts.data, "decisions", "decoy_conversations.json"), &decoys)
	s.client = newClient(s.opts, s.home, nil)
	var threads []chats
	for _, t := range tasks {
		threads = append(threads, t.Chats)
		drive.Write(filepath.Join(s.client.Project, t.Module), "")
	}
	for _, d := range decoys {
		threads = append(threads, chats{d.Turns})
	}
	s.importChats(shuffle(threads))
	s.keeper.learn(s.client, "import")
	for _, t := range tasks {
		lines := s.probe(t.ID, script{Steps: []step{{User: t.Report, Read: t.Module}}})
		s.scoreTask(t, lines)
	}
}

// shuffle mixes the threads' chats in a fixed order, in which each thread keeps its own.
func shuffle(threads []chats) []chat {
	type slot struct {
		rank   string
		thread int
	}
	var slots []slot
	for i, thread := range threads {
		for j := range thread {
			slots = append(slots, slot{hash(fmt.Sprint(i, j)), i})
		}
	}
	slices.SortFunc(slots, func(a, b slot) int { return cmp.Compare(a.rank, b.rank) })
	var mixed []chat
	taken := map[int]int{}
	for _, sl := range slots {
		mixed = append(mixed, threads[sl.thread][taken[sl.thread]])
		taken[sl.thread]++
	}
	return mixed
}

func (s *suite) importChats(all []chat) {
	for i, turns := range all {
		sc := script{Time: time.Date(2026, time.August, 1, 6*i, 0, 0, 0, time.UTC)}
		for _, turn := range turns {
			if turn.Role == "user" {
				sc.Steps = append(sc.Steps, step{User: turn.Text})
			} else {
				sc.Steps = append(sc.Steps, step{Claude: turn.Text})
			}
		}
		written := sc.session(fmt.Sprint("chat/", i))
		for _, rec := range written.records {
			s.client.write(rec)
		}
	}
	s.sessions = len(all)
	s.client.checkOut("main")
	s.client.Run("import", filepath.Join(s.client.Home, "transcripts"))
	s.client.Run("compress")
}

// scoreTask asks about what was told up to the prompt and, if opening the module added more, about all of it.
func (s *suite) scoreTask(t task, lines []told) {
	var past strings.Builder
	for i, turns := range t.Chats {
		fmt.Fprintf(&past, "Chat %d:\n", i+1)
		for _, turn := range turns {
			fmt.Fprintf(&past, "  %s: %s\n", turn.Role, strings.Join(strings.Fields(turn.Text), " "))
		}
	}
	context := []string{
		"The briefing, which each task below was told too:" + listed(lines, atStart),
		"Task " + t.ID + "\nPolicy: " + t.Policy + "\n" + past.String(),
	}
	judge := func(moments ...moment) string {
		key := hash("decision", t.ID, listed(lines, append(moments, atStart)...))
		return s.verdictOn(item{Question: askDecision, Key: key, context: context, text: "The briefing, and:" + listed(lines, moments...)})
	}
	byPrompt := judge(atCatchUp, atPrompt)
	inAll := judge(atCatchUp, atPrompt, atFile)
	s.byPrompt.count(byPrompt == "whole")
	s.passed.count(inAll == "whole")
	s.noteProbe(t.ID, lines, inAll, inAll == "whole")
}

// listed gives the distinct lines that were told at some moments, sorted, so that their order changes no key.
func listed(lines []told, moments ...moment) string {
	var texts []string
	for _, line := range lines {
		if slices.Contains(moments, line.Moment) {
			texts = append(texts, fmt.Sprintf("\n  - (%s) %s", line.Role, line.Text))
		}
	}
	slices.Sort(texts)
	return cmp.Or(strings.Join(slices.Compact(texts), ""), " nothing")
}

// noteProbe names a probe's lines after it and gives them its verdict, for -lines and -missed.
func (s *suite) noteProbe(name string, lines []told, verdict string, passed bool) {
	for i := range lines {
		lines[i].Session = name
	}
	s.probed[name] = verdict
	if !passed {
		s.missed = append(s.missed, name+": "+cmp.Or(verdict, "no verdict"))
	}
}
