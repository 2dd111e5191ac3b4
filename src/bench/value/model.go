package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"carryover/src/internal/memory"
	"carryover/src/internal/model/modeltest"
)

// shownHome stands for the replay's folder, which is another in every run.
const shownHome = "/home/dev"

// mockModel stands in for the summariser's model in one history. It writes down what it is asked, and gives recorded answers.
type mockModel struct {
	server                  *modeltest.Server
	history, home, requests string
	recorded                []*claim

	mu      sync.Mutex
	session int
	pieces  int
	// given are the claims of each answer that the checks have yet to be read for, by their lists.
	given   []map[string][]*claim
	failure error
	tally
}

func newMockModel(opts options, history, home string) (*mockModel, error) {
	m := &mockModel{history: history, home: home, requests: opts.requests}
	var err error
	m.recorded, err = readAnswers(opts.answers, history)
	if err != nil {
		return nil, err
	}
	m.server = modeltest.OpenAI(m)
	m.server.Answer(m.answer)
	return m, nil
}

// Cleanup leaves it to the replay to close the server.
func (m *mockModel) Cleanup(func()) {}

// summarize has the model read a session that has ended. No hook knows of the model, so every call is for this session.
func (m *mockModel) summarize(c *client, s *session) error {
	m.mu.Lock()
	m.session, m.pieces = s.number, 0
	m.mu.Unlock()
	c.model = []string{
		"CARRYOVER_SUMMARIZER=openai", "CARRYOVER_SUMMARIZER_MODEL=recorded", "CARRYOVER_SUMMARIZER_URL=" + m.server.URL + "/v1",
		"CARRYOVER_SUMMARIZER_DAILY_CALLS=100000",
	}
	_, err := c.run("", "compress", c.transcript(s))
	c.model = nil
	m.mu.Lock()
	defer m.mu.Unlock()
	return errors.Join(err, m.failure, m.readVerdicts())
}

func (m *mockModel) answer(call modeltest.Call) modeltest.Reply {
	m.mu.Lock()
	defer m.mu.Unlock()
	task, piece := "merge", "merge"
	if strings.Contains(call.Prompt, "Digest:\n") {
		m.pieces++
		task, piece = "session", fmt.Sprintf("%02d", m.pieces)
	}
	name := fmt.Sprintf("%s-%03d-%s", m.history, m.session, piece)
	prompt, labels := stableLabels(strings.ReplaceAll(call.Prompt, m.home, shownHome))
	m.Requests++
	m.Bytes += len(prompt)
	if m.requests != "" {
		m.failure = errors.Join(m.failure, m.writeRequest(name, task, prompt, call))
	}
	lists := choose(m.recorded, name, prompt)
	m.given = append(m.given, lists)
	toRequest := strings.NewReplacer(append(labels, shownHome, m.home)...)
	return modeltest.Reply{Text: toRequest.Replace(encodeAnswer(lists))}
}

// stableLabels names each memory by its text, not by its place in a list. pairs turn the new labels back.
func stableLabels(prompt string) (relabelled string, pairs []string) {
	known := regexp.MustCompile(`(?m)^(m\d+) (\(.*?\)) (.*)$`)
	relabelled = known.ReplaceAllStringFunc(prompt, func(line string) string {
		parts := known.FindStringSubmatch(line)
		label := "m-" + memory.NewID(parts[3])[:5]
		pairs = append(pairs, strconv.Quote(label), strconv.Quote(parts[1]))
		return label + " " + parts[2] + " " + parts[3]
	})
	return relabelled, pairs
}

func (m *mockModel) writeRequest(name, task, prompt string, call modeltest.Call) error {
	var body struct {
		Format struct {
			Named struct{ Schema json.RawMessage } `json:"json_schema"`
		} `json:"response_format"`
	}
	if err := json.Unmarshal([]byte(call.Body), &body); err != nil {
		return fmt.Errorf("read request %s: %w", name, err)
	}
	if err := os.MkdirAll(filepath.Join(m.requests, m.history), 0o700); err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(m.requests, task+".system.txt"), []byte(call.System+"\n"), 0o600),
		os.WriteFile(filepath.Join(m.requests, task+".schema.json"), body.Format.Named.Schema, 0o600),
		os.WriteFile(filepath.Join(m.requests, m.history, name+".txt"), []byte(prompt), 0o600),
	)
}

// readVerdicts takes from the product's log what its checks made of each answer, and empties the log.
func (m *mockModel) readVerdicts() error {
	if len(m.given) == 0 {
		return nil
	}
	path := filepath.Join(m.home, ".claude", "plugins", "data", "carryover-carryover", "logs", "carryover.log")
	log, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("read the checks' verdicts: %w", err)
	}
	lines := regexp.MustCompile(`summarised.*`).FindAllString(string(log), -1)
	if len(lines) != len(m.given) {
		return fmt.Errorf("the log has verdicts on %d answers, and %d were given", len(lines), len(m.given))
	}
	fault := regexp.MustCompile(`([a-z]+)\.(\d+):([a-z_]+)`)
	for i, line := range lines {
		for _, parts := range fault.FindAllStringSubmatch(line, -1) {
			at, _ := strconv.Atoi(parts[2]) // the pattern allows only digits
			c := m.given[i][parts[1]][at]
			// A quote that was missing from one piece may have been found in the next.
			if !c.placed ||
				!slices.ContainsFunc(m.given[i+1:], func(later map[string][]*claim) bool { return slices.Contains(later[c.List], c) }) {
				c.Fault = parts[3]
			}
		}
	}
	m.given = nil
	return os.Truncate(path, 0)
}
