package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
)

// claim is one entry of a recorded answer, and what became of it.
type claim struct {
	Request string          `json:"request"`
	List    string          `json:"list"`
	Entry   json.RawMessage `json:"entry"`
	// Fault is what the checks held against it, or "" if nothing.
	Fault string `json:"fault"`

	// needs are the texts that a request must hold for the claim to be about it: its quote, or its memories' labels.
	needs []string
	// placed says that it was given to a request that holds them.
	placed bool
}

// neverAsked is the fault of a claim that no request of this run called for.
const neverAsked = "never_asked"

// readAnswers reads one history's claims from JSON Lines of name and answer.
func readAnswers(path, history string) (claims []*claim, err error) {
	if path == "" {
		return nil, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("read the answers: %w", err)
	}
	for i, line := range bytes.Split(data, []byte("\n")) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		found, err := claimsIn(line)
		if err != nil {
			return nil, fmt.Errorf("read %s, line %d: %w", path, i+1, err)
		}
		claims = append(claims, found...)
	}
	return slices.DeleteFunc(claims, func(c *claim) bool { return !strings.HasPrefix(c.Request, history+"-") }), nil
}

func claimsIn(line []byte) (claims []*claim, err error) {
	var recorded struct {
		Name   string
		Answer map[string]json.RawMessage
	}
	if err := json.Unmarshal(line, &recorded); err != nil {
		return nil, err
	}
	for _, list := range slices.Sorted(maps.Keys(recorded.Answer)) {
		entries := []json.RawMessage{recorded.Answer[list]}
		if list != "summary" {
			entries = nil
			if err := json.Unmarshal(recorded.Answer[list], &entries); err != nil {
				return nil, fmt.Errorf("read the %s: %w", list, err)
			}
		}
		for _, entry := range entries {
			var fields struct {
				Quote, Text, Memory string
				Memories            []string
			}
			if err := json.Unmarshal(entry, &fields); err != nil {
				return nil, fmt.Errorf("read the %s: %w", list, err)
			}
			if list != "summary" || fields.Text != "" {
				needs := append(fields.Memories, fields.Memory, fields.Quote)
				claims = append(claims, &claim{Request: recorded.Name, List: list, Entry: entry, Fault: neverAsked, needs: needs})
			}
		}
	}
	return claims, nil
}

// choose picks the claims that answer a request: its own, and those that fit it since the pieces are cut differently.
// A claim never moves to an earlier session.
func choose(recorded []*claim, name, prompt string) map[string][]*claim {
	cut := strings.LastIndex(name, "-") + 1
	session, merging := name[:cut], name[cut:] == "merge"
	lists := map[string][]*claim{}
	for _, c := range recorded {
		related := strings.HasPrefix(c.Request, session) && c.List != "summary" && !strings.HasSuffix(c.Request, "merge")
		if merging {
			related = strings.HasSuffix(c.Request, "merge") && c.Request < name
		}
		fits := !slices.ContainsFunc(c.needs, func(need string) bool { return !strings.Contains(prompt, need) })
		if !c.placed && (c.Request == name || related && fits) {
			c.placed = fits
			c.Fault = ""
			lists[c.List] = append(lists[c.List], c)
		}
	}
	return lists
}

// encodeAnswer is an empty answer if there are no claims.
func encodeAnswer(lists map[string][]*claim) string {
	answer := map[string]json.RawMessage{"items": json.RawMessage("[]")}
	for list, claims := range lists {
		var entries []json.RawMessage
		for _, c := range claims {
			entries = append(entries, c.Entry)
		}
		answer[list], _ = json.Marshal(entries) // they were read as JSON
		if list == "summary" {
			answer[list] = entries[0]
		}
	}
	text, _ := json.Marshal(answer)
	return string(text)
}

// tally is how much a model was asked.
type tally struct{ Requests, Bytes int }

// report says how much the model was asked, and what the checks made of its answers.
func (m *mockModel) report(out io.Writer) {
	fmt.Fprintf(out, "History %s: %d requests, %d bytes.\n", m.history, m.Requests, m.Bytes)
	counts := map[string]int{}
	for _, c := range m.recorded {
		switch c.Fault {
		case "":
			counts[c.List+" kept"]++
		case "reworded":
			counts[c.List+" kept, in the speaker's words"]++
		default:
			counts[c.List+" thrown away: "+c.Fault]++
		}
	}
	for _, outcome := range slices.Sorted(maps.Keys(counts)) {
		fmt.Fprintf(out, "%6d %s\n", counts[outcome], outcome)
	}
}

// reportModels reports on each history's model. Beside the file of lines it writes the claims that did not pass as they stood.
func reportModels(out io.Writer, replays map[string]*replay, lines string) error {
	var faulted bytes.Buffer
	for _, history := range slices.Sorted(maps.Keys(replays)) {
		m := replays[history].model
		m.report(out)
		for _, c := range m.recorded {
			if c.Fault == "" {
				continue
			}
			if err := json.NewEncoder(&faulted).Encode(c); err != nil {
				return fmt.Errorf("encode a claim of %s: %w", c.Request, err)
			}
		}
	}
	if lines == "" {
		return nil
	}
	return os.WriteFile(lines+".dropped", faulted.Bytes(), 0o600)
}
