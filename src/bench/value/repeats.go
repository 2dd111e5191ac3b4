package main

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"carryover/src/bench/drive"
)

// The sizes of a history's samples.
const (
	soundSample = 60
	cuedSample  = 80
)

// repeat is a model-labelled moment at which the developer said again what an earlier session had shown.
type repeat struct {
	Need string `json:"need"`
	At   string `json:"at"`
	// Correction says that Claude had already gone wrong, so that this prompt's own lines come too late.
	Correction bool `json:"correction"`
}

// history replays one developer's sessions, and scores what they were told.
func (s *suite) history() {
	sessions := readSessions(filepath.Join(s.opts.data, "histories", s.name))
	if len(sessions) == 0 {
		drive.Failf("%s has no sessions of this history", s.opts.data)
	}
	repeats := readLines[repeat](s.opts.recorded("labels", s.name))
	s.client = newClient(s.opts, s.home, checkouts(sessions))
	s.playAll(sessions)
	s.sessions = len(sessions)
	s.ownTokens, s.cacheReads = ownTokens(sessions)
	s.prompts = typedPrompts(sessions)
	s.scoreRepeats(repeats)
	s.scoreSoundness()
	s.scoreCues()
}

// scoreRepeats judges each distinct line against all needs at once. Its verdict lists the hashes of those that it states.
func (s *suite) scoreRepeats(repeats []repeat) {
	for _, r := range repeats {
		s.needs = append(s.needs, r.Need)
	}
	slices.Sort(s.needs)
	s.needs = slices.Compact(s.needs)
	s.stated = map[string]string{}
	for _, line := range s.lines {
		if line.Role != withdrawal {
			s.stated[line.Text] = ""
		}
	}
	texts := slices.Sorted(maps.Keys(s.stated))
	for _, text := range texts {
		s.stated[text] = s.verdictOn(item{Question: askStates, Key: hash("states", hash(s.needs...), text), text: text})
	}
	for _, r := range repeats {
		window, found := s.after[r.At]
		if !found {
			drive.Failf("a label names the prompt %s, which was not played", r.At)
		}
		if r.Correction {
			window = s.before[r.At]
		}
		states := func(text string) bool { return strings.Contains(s.stated[text], hash(r.Need)) }
		met := slices.ContainsFunc(window, states)
		s.repeats.count(met)
		if met {
			continue
		}
		why := "never told"
		if slices.ContainsFunc(s.after[r.At], states) {
			why = "told too late, at this prompt"
		} else if slices.ContainsFunc(texts, states) {
			why = "told at another time"
		}
		s.missed = append(s.missed, fmt.Sprintf("%s (%s): %s", r.At, why, r.Need))
	}
}

func (s *suite) scoreSoundness() {
	dates := map[string][]string{}
	for _, line := range s.lines {
		if line.Role == entry {
			dates[line.Text] = append(dates[line.Text], line.Date)
		}
	}
	items := map[string]item{}
	for text, on := range dates {
		when := strings.Join(slices.Compact([]string{slices.Min(on), slices.Max(on)}), " to ")
		items[soundKey(text)] = item{Question: askSound, Key: soundKey(text), text: "(told " + when + ") " + text}
	}
	for _, it := range sample(items, soundSample) {
		verdict := s.verdictOn(it)
		if verdict != "" {
			s.sound.count(verdict == "sound")
		}
		if verdict == "opposite" {
			s.opposite++
		}
	}
}

func (s *suite) scoreCues() {
	items := map[string]item{}
	cueOf := map[string]int{}
	for _, line := range s.lines {
		cue := slices.Index(cues, line.Moment)
		if cue < 0 {
			continue
		}
		key := cuedKey(line)
		cause := fmt.Sprintf("The %s: %s", line.Moment, line.Cause)
		items[key] = item{Question: askCued, Key: key, context: []string{cause}, text: line.Text}
		cueOf[key] = cue
	}
	chosen := sample(items, cuedSample)
	slices.SortStableFunc(chosen, func(a, b item) int { return cmp.Compare(a.context[0], b.context[0]) })
	for _, it := range chosen {
		if verdict := s.verdictOn(it); verdict != "" {
			s.cued.count(verdict == "relevant")
			s.byCue[cueOf[it.Key]].count(verdict == "relevant")
		}
	}
}

func soundKey(text string) string { return hash("sound", text) }
func cuedKey(line told) string    { return hash("cued", line.Cause, line.Text) }

// sample takes the items with the lowest hashes, so that it changes little when the lines do.
func sample(items map[string]item, size int) []item {
	var chosen []item
	for _, key := range slices.Sorted(maps.Keys(items))[:min(size, len(items))] {
		chosen = append(chosen, items[key])
	}
	return chosen
}
