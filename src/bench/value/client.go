package main

import (
	"cmp"
	"encoding/json"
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

func newClient(opts options, home string, checkouts []string) *client {
	binary := drive.Must(filepath.Abs(opts.binary))
	// The first start must not import the replay's own transcripts in the background.
	env := []string{"TZ=UTC", "CARRYOVER_AUTO_IMPORT_HISTORY=false"}
	c := &client{User: drive.User{Binary: binary, Home: home, Project: filepath.Join(home, "work", "project"), Env: env}}
	for _, dir := range []string{filepath.Join(c.Project, ".git"), filepath.Join(home, "transcripts")} {
		drive.Check(os.MkdirAll(dir, 0o700))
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
	c.matchers = map[string]*regexp.Regexp{}
	for event, groups := range drive.ReadHooks(opts.hooks) {
		c.matchers[event] = drive.Must(regexp.Compile("^(" + cmp.Or(groups[0].Matcher, ".*") + ")$"))
	}
	return c
}

func (c *client) show(text string) string   { return strings.ReplaceAll(text, c.Home, shownHome) }
func (c *client) unshow(text string) string { return strings.ReplaceAll(text, shownHome, c.Home) }

func (c *client) transcript(s *session) string {
	return filepath.Join(c.Home, "transcripts", s.id+".jsonl")
}

// write appends a record to its session's transcript.
func (c *client) write(r record) {
	file := drive.Must(os.OpenFile(c.transcript(r.session), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600))
	drive.Must(c.toProject.WriteString(file, string(r.line)))
	drive.Check(file.Close())
}

func (c *client) checkOut(branch string) {
	if branch == "" || branch == c.branch {
		return
	}
	c.branch = branch
	drive.Check(os.WriteFile(filepath.Join(c.Project, ".git", "HEAD"), []byte("ref: refs/heads/"+branch+"\n"), 0o600))
}

// hook runs one hook and returns what it hands to Claude.
func (c *client) hook(s *session, p payload) string {
	if p.Tool != "" && !c.matchers[p.Event].MatchString(p.Tool) {
		return ""
	}
	p.Session = s.id
	p.Transcript = c.transcript(s)
	p.Cwd = cmp.Or(p.Cwd, c.Project)
	input := drive.Must(json.Marshal(p))
	out := drive.Must(c.Exec([]byte(c.toProject.Replace(string(input))), c.Binary, "hook", p.Event)).Stdout
	// These events may start the worker. Waiting for it makes each replay the same.
	if slices.Contains([]string{"SessionStart", "Stop", "PreCompact", "SessionEnd"}, p.Event) {
		c.Run("compress")
	}
	if len(out) == 0 {
		return ""
	}
	var answer struct {
		HookSpecificOutput struct{ AdditionalContext string }
	}
	drive.Check(json.Unmarshal(out, &answer))
	return c.show(answer.HookSpecificOutput.AdditionalContext)
}
