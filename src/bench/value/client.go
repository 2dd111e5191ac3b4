package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// client plays Claude Code's part: it writes transcripts and calls hooks.
type client struct {
	binary, home, project string
	// toProject moves the history's own paths into the project.
	toProject *strings.Replacer
	matchers  map[string]*regexp.Regexp
	branch    string
	// model is the environment that names a model, while one is to be used.
	model []string
}

// payload is what a hook is given.
type payload struct {
	Event      string          `json:"hook_event_name"`
	Session    string          `json:"session_id"`
	Transcript string          `json:"transcript_path"`
	Cwd        string          `json:"cwd"`
	Source     string          `json:"source,omitempty"`
	Agent      string          `json:"agent_id,omitempty"`
	Prompt     string          `json:"prompt,omitempty"`
	Tool       string          `json:"tool_name,omitempty"`
	CallID     string          `json:"tool_use_id,omitempty"`
	Input      json.RawMessage `json:"tool_input,omitempty"`
	Response   json.RawMessage `json:"tool_response,omitempty"`
	Error      string          `json:"error,omitempty"`
}

func newClient(opts options, home string, checkouts []string) (*client, error) {
	binary, err := filepath.Abs(opts.binary)
	if err != nil {
		return nil, fmt.Errorf("find the binary: %w", err)
	}
	c := &client{binary: binary, home: home, project: filepath.Join(home, "work", "project")}
	for _, dir := range []string{filepath.Join(c.project, ".git"), filepath.Join(home, "transcripts")} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, err
		}
	}
	var pairs []string
	for _, dir := range checkouts {
		for _, end := range []string{"/", `"`, " "} {
			pairs = append(pairs, dir+end, c.project+end)
		}
	}
	c.toProject = strings.NewReplacer(pairs...)
	c.matchers, err = readMatchers(opts.hooks)
	return c, err
}

func readMatchers(path string) (map[string]*regexp.Regexp, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file struct {
		Hooks map[string][]struct{ Matcher string }
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	matchers := map[string]*regexp.Regexp{}
	for event, groups := range file.Hooks {
		matchers[event], err = regexp.Compile("^(" + cmp.Or(groups[0].Matcher, ".*") + ")$")
		if err != nil {
			return nil, fmt.Errorf("read the matcher of %s: %w", event, err)
		}
	}
	return matchers, nil
}

func (c *client) transcript(s *session) string {
	return filepath.Join(c.home, "transcripts", s.id+".jsonl")
}

// write appends a record to its session's transcript.
func (c *client) write(r record) error {
	file, err := os.OpenFile(c.transcript(r.session), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	if _, err := c.toProject.WriteString(file, string(r.line)); err != nil {
		return fmt.Errorf("append to %s: %w", file.Name(), err)
	}
	return file.Close()
}

func (c *client) checkOut(branch string) error {
	if branch == "" || branch == c.branch {
		return nil
	}
	c.branch = branch
	return os.WriteFile(filepath.Join(c.project, ".git", "HEAD"), []byte("ref: refs/heads/"+branch+"\n"), 0o600)
}

// hook runs one hook and returns what it hands to Claude.
func (c *client) hook(s *session, p payload) (string, error) {
	if p.Tool != "" && !c.matchers[p.Event].MatchString(p.Tool) {
		return "", nil
	}
	p.Session = s.id
	p.Transcript = c.transcript(s)
	p.Cwd = cmp.Or(p.Cwd, c.project)
	input, err := json.Marshal(p)
	if err != nil {
		return "", fmt.Errorf("encode the payload of %s: %w", p.Event, err)
	}
	out, err := c.run(c.toProject.Replace(string(input)), "hook", p.Event)
	if err != nil || len(out) == 0 {
		return "", err
	}
	var answer struct {
		HookSpecificOutput struct{ AdditionalContext string }
	}
	if err := json.Unmarshal(out, &answer); err != nil {
		return "", fmt.Errorf("read the answer of %s: %w", p.Event, err)
	}
	return answer.HookSpecificOutput.AdditionalContext, nil
}

// run uses no model, unless the caller's CARRYOVER_SUMMARIZER variables name one.
func (c *client) run(stdin string, args ...string) ([]byte, error) {
	cmd := exec.Command(c.binary, args...)
	cmd.Env = []string{"HOME=" + c.home, "TZ=UTC", "CLAUDE_PROJECT_DIR=" + c.project, "CARRYOVER_SUMMARIZER=none"}
	for _, pair := range os.Environ() {
		if strings.HasPrefix(pair, "CARRYOVER_SUMMARIZER") {
			cmd.Env = append(cmd.Env, pair)
		}
	}
	cmd.Env = append(cmd.Env, c.model...)
	var stderr bytes.Buffer
	cmd.Dir = c.project
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("carryover %s: %w: %s", args[0], err, &stderr)
	}
	return out, nil
}
