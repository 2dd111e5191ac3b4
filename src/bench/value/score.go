package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"carryover/src/internal/memory"
)

// need is something that a session needed from an earlier one.
type need struct {
	Thing   string `json:"thing"`
	Kind    string `json:"kind"`
	Session string `json:"session"`
	// At is the prompt or tool call by which Claude had to know it. With
	// AfterResult, knowing it once that call had failed was soon enough.
	At          string `json:"at"`
	AfterResult bool   `json:"after_result"`
	// Says recognises a line that states it: one phrase of every group.
	Says [][]string `json:"says"`
}

// verdict is what a model made of one line: helpful, harmless, junk, misleading or opposite.
type verdict struct {
	Key     string `json:"key"`
	Verdict string `json:"verdict"`
}

// result is what one part, or several together, came to.
type result struct {
	name     string
	heldOut  bool
	met      int
	missed   []need
	chars    int
	lines    []told
	verdicts map[string]string
}

func score(p part, r *replay, labels string) (result, error) {
	res := result{name: p.name, heldOut: p.heldOut, verdicts: map[string]string{}}
	needs, err := readJSONLines[need](filepath.Join(labels, p.name+".jsonl"))
	if err != nil {
		return res, err
	}
	for _, n := range needs {
		window := r.before[n.Session+n.At]
		later, ok := r.after[n.Session+n.At]
		if ok && n.AfterResult {
			window = later
		}
		if slices.ContainsFunc(window, n.statedBy) {
			res.met++
		} else {
			res.missed = append(res.missed, n)
		}
	}
	inPart := map[string]bool{}
	for _, s := range r.sessions {
		if p.first <= s.number && s.number <= p.last {
			inPart[s.id] = true
			res.chars += r.chars[s.id]
		}
	}
	res.lines = slices.DeleteFunc(slices.Clone(r.lines), func(line told) bool { return !inPart[line.Session] })

	verdicts, err := readJSONLines[verdict](filepath.Join(labels, "verdicts.jsonl"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return res, err
	}
	for _, v := range verdicts {
		res.verdicts[v.Key] = v.Verdict
	}
	return res, nil
}

func (n need) statedBy(line string) bool {
	line = strings.ToLower(strings.ReplaceAll(line, "’", "'"))
	for _, group := range n.Says {
		if !slices.ContainsFunc(group, func(phrase string) bool { return hasPhrase(line, phrase) }) {
			return false
		}
	}
	return true
}

// hasPhrase matches whole words. A phrase that ends in * may go on.
func hasPhrase(line, phrase string) bool {
	end := `($|[^\pL\pN])`
	start, open := strings.CutSuffix(phrase, "*")
	if open {
		phrase = start
		end = ""
	}
	return regexp.MustCompile(`(^|[^\pL\pN])` + regexp.QuoteMeta(phrase) + end).MatchString(line)
}

var ageAndID = regexp.MustCompile(`(just now|\d+[a-z]+ ago)?(, )?id \w+`)

// keyOf names a line at its moment, whatever the day of the replay.
func keyOf(line told) string {
	return memory.NewID(line.Session, line.Moment, line.At, ageAndID.ReplaceAllString(line.Text, ""))
}

func readJSONLines[T any](path string) ([]T, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var all []T
	for decoder := json.NewDecoder(file); decoder.More(); {
		var value T
		if err := decoder.Decode(&value); err != nil {
			return nil, fmt.Errorf("read %s, line %d: %w", path, len(all)+1, err)
		}
		all = append(all, value)
	}
	return all, nil
}
