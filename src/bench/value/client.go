package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"carryover/src/bench/drive"
)

// shownHome stands for the replay's folder in all that a model reads or that is recorded.
const (
	shownHome    = "/home/dev"
	shownProject = shownHome + "/work/project"
)

// client plays Claude Code's part: it writes transcripts and calls hooks.
type client struct {
	drive.User
	// toProject moves the history's own paths into the project.
	toProject *strings.Replacer
	matchers  map[string]*regexp.Regexp
	branch    string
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
	// The first start must not import the replay's own transcripts in the background.
	env := []string{"TZ=UTC", "CARRYOVER_AUTO_IMPORT_HISTORY=false"}
	c := &client{User: drive.User{Binary: binary, Home: home, Project: filepath.Join(home, "work", "project"), Env: env}}
	for _, dir := range []string{filepath.Join(c.Project, ".git"), filepath.Join(home, "transcripts")} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, fmt.Errorf("make the replay's folders: %w", err)
		}
	}
	var pairs []string
	for _, dir := range checkouts {
		for _, end := range []string{"/", `"`, " "} {
			pairs = append(pairs, dir+end, c.Project+end)
		}
	}
	// A history's own /home/dev moves too, so that show and unshow are each other's inverse.
	pairs = append(pairs, shownHome, home)
	c.toProject = strings.NewReplacer(pairs...)
	c.matchers, err = readMatchers(opts.hooks)
	return c, err
}

func readMatchers(path string) (map[string]*regexp.Regexp, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("read the plugin's hooks: %w", err)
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

func (c *client) show(text string) string   { return strings.ReplaceAll(text, c.Home, shownHome) }
func (c *client) unshow(text string) string { return strings.ReplaceAll(text, shownHome, c.Home) }

func (c *client) transcript(s *session) string {
	return filepath.Join(c.Home, "transcripts", s.id+".jsonl")
}

// write appends a record to its session's transcript.
func (c *client) write(r record) error {
	file, err := os.OpenFile(c.transcript(r.session), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return fmt.Errorf("open a transcript: %w", err)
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
	return os.WriteFile(filepath.Join(c.Project, ".git", "HEAD"), []byte("ref: refs/heads/"+branch+"\n"), 0o600)
}

// hook runs one hook and returns what it hands to Claude.
func (c *client) hook(s *session, p payload) (string, error) {
	if p.Tool != "" && !c.matchers[p.Event].MatchString(p.Tool) {
		return "", nil
	}
	p.Session = s.id
	p.Transcript = c.transcript(s)
	p.Cwd = cmp.Or(p.Cwd, c.Project)
	input, err := json.Marshal(p)
	if err != nil {
		return "", fmt.Errorf("encode the payload of %s: %w", p.Event, err)
	}
	out, _, err := c.run(c.toProject.Replace(string(input)), "hook", p.Event)
	if err != nil {
		return "", err
	}
	// These events may start the worker. Waiting for it makes each replay the same.
	if slices.Contains([]string{"SessionStart", "Stop", "PreCompact", "SessionEnd"}, p.Event) {
		_, _, err = c.run("", "compress")
	}
	if err != nil || out == "" {
		return "", err
	}
	var answer struct {
		HookSpecificOutput struct{ AdditionalContext string }
	}
	if err := json.Unmarshal([]byte(out), &answer); err != nil {
		return "", fmt.Errorf("read the answer of %s: %w", p.Event, err)
	}
	return c.show(answer.HookSpecificOutput.AdditionalContext), nil
}

func (c *client) run(stdin string, args ...string) (stdout, stderr string, err error) {
	result, err := c.Exec([]byte(stdin), append([]string{c.Binary}, args...)...)
	return string(result.Stdout), string(result.Stderr), err
}
