package main

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// promptChars is how much of a prompt, a command or its output a judge sees.
const promptChars = 700

// replay plays sessions through the hooks, and holds all that Claude was told in one suite.
type replay struct {
	client *client
	keeper *keeper
	lines  []told
	// chars and subagentChars count the injected characters, with all framing.
	chars, subagentChars int
	// before and after hold the context window around each user record, by its short id.
	before, after map[string][]string
}

// playAll plays sessions in time order, and has the keeper learn after each one's end.
func (r *replay) playAll(sessions []*session) {
	played := map[*session]int{}
	for _, rec := range interleave(sessions) {
		s := rec.session
		r.play(rec)
		played[s]++
		if played[s] < len(s.records) || s.probe {
			continue
		}
		r.end(s)
	}
}

// play fires the hooks that the client fired around a record, and writes it.
func (r *replay) play(rec record) {
	if (rec.spoken() || rec.queued != "") && !rec.copied && !rec.Sidechain {
		r.start(rec)
		before := rec.session.window
		r.fireHooks(rec)
		if rec.Type == "user" {
			r.before[rec.shortID()] = before
			r.after[rec.shortID()] = rec.session.window
		}
	}
	if rec.session.probe {
		return
	}
	r.client.write(rec)
}

func (r *replay) start(rec record) {
	r.client.checkOut(rec.Branch)
	if rec.session.started {
		return
	}
	rec.session.started = true
	r.tell(rec, atStart, "", payload{Event: "SessionStart", Source: "startup"})
}

func (r *replay) fireHooks(rec record) {
	if rec.Compact {
		r.compact(rec)
		return
	}
	if prompt := cmp.Or(rec.queued, rec.typed()); prompt != "" {
		r.prompt(rec, prompt)
		return
	}
	for _, b := range rec.Message.Content {
		switch b.Type {
		case "tool_use":
			r.call(rec, b)
		case "tool_result":
			r.result(rec, b)
		}
	}
}

func (r *replay) compact(rec record) {
	r.client.hook(rec.session, payload{Event: "PreCompact"})
	rec.session.window = nil
	r.tell(rec, atStart, "a compaction", payload{Event: "SessionStart", Source: "compact"})
}

// prompt ends the turn before it, unless it was queued and so joins that turn.
func (r *replay) prompt(rec record, prompt string) {
	if rec.queued == "" {
		r.stop(rec.session)
	}
	rec.session.inTurn = true
	r.tell(rec, atPrompt, prompt, payload{Event: "UserPromptSubmit", Cwd: rec.Cwd, Prompt: prompt})
}

func (r *replay) call(rec record, call block) {
	rec.session.calls[call.ID] = call
	if call.Name == "Task" || call.Name == "Agent" {
		r.tell(rec, atSubagent, "", payload{Event: "SubagentStart", Agent: call.ID})
		return
	}
	at, subject := subjectOf(call)
	r.tell(rec, at, subject, payload{Event: "PreToolUse", Cwd: rec.Cwd, Tool: call.Name, CallID: call.ID, Input: call.Input})
}

func (r *replay) result(rec record, result block) {
	call, known := rec.session.calls[result.CallID]
	output := result.Content.text()
	if !known || strings.HasPrefix(output, "The user doesn't want") {
		return
	}
	p := payload{Event: "PostToolUse", Cwd: rec.Cwd, Tool: call.Name, CallID: call.ID, Input: call.Input}
	if result.IsError {
		p.Event = "PostToolUseFailure"
		p.Error = output
	} else {
		p.Response = rec.Result
	}
	at, subject := subjectOf(call)
	// A command that is piped on succeeds, though its output holds an error.
	if result.IsError || at == atCommand {
		r.tell(rec, atError, clip(subject, 150)+" gave: "+output, p)
		return
	}
	r.tell(rec, at, subject, p)
}

// subjectOf is the command that a call runs, or the file that it opens.
func subjectOf(call block) (moment, string) {
	var input struct {
		Command string `json:"command"`
		File    string `json:"file_path"`
	}
	_ = json.Unmarshal(call.Input, &input) // another tool's input has another shape, and is shown whole
	if input.Command != "" {
		return atCommand, input.Command
	}
	return atFile, cmp.Or(input.File, call.Name+" "+string(call.Input))
}

func (r *replay) stop(s *session) {
	if !s.inTurn {
		return
	}
	s.inTurn = false
	r.client.hook(s, payload{Event: "Stop"})
}

func (r *replay) end(s *session) {
	r.stop(s)
	r.client.hook(s, payload{Event: "SessionEnd"})
	r.keeper.learn(r.client, s.id)
}

// tell runs a hook and records each line that it injects.
func (r *replay) tell(rec record, at moment, cause string, p payload) {
	s := rec.session
	injected := r.client.hook(s, p)
	if at == atSubagent {
		r.subagentChars += utf8.RuneCountInString(injected)
	} else {
		r.chars += utf8.RuneCountInString(injected)
	}
	cause = clip(r.client.show(r.client.toProject.Replace(cause)), promptChars)
	for _, line := range parseTold(injected, at) {
		line.Session = s.id
		line.Date = rec.Time.Format(time.DateOnly)
		line.Cause = cause
		r.lines = append(r.lines, line)
		if at != atSubagent && line.Role != withdrawal {
			s.window = append(slices.Clip(s.window), line.Text)
		}
	}
}
