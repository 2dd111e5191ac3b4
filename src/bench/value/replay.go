package main

import (
	"cmp"
	"encoding/json"
	"fmt"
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
func (r *replay) playAll(sessions []*session) error {
	played := map[*session]int{}
	for _, rec := range interleave(sessions) {
		s := rec.session
		if err := r.play(rec); err != nil {
			return fmt.Errorf("play session %s: %w", s.id, err)
		}
		played[s]++
		if played[s] < len(s.records) || s.probe {
			continue
		}
		if err := r.end(s); err != nil {
			return fmt.Errorf("end session %s: %w", s.id, err)
		}
	}
	return nil
}

// play fires the hooks that the client fired around a record, and writes it.
func (r *replay) play(rec record) error {
	if (rec.spoken() || rec.queued != "") && !rec.copied && !rec.Sidechain {
		if err := r.start(rec); err != nil {
			return err
		}
		before := rec.session.window
		if err := r.fireHooks(rec); err != nil {
			return err
		}
		if rec.Type == "user" {
			r.before[rec.shortID()] = before
			r.after[rec.shortID()] = rec.session.window
		}
	}
	if rec.session.probe {
		return nil
	}
	return r.client.write(rec)
}

func (r *replay) start(rec record) error {
	if err := r.client.checkOut(rec.Branch); err != nil {
		return fmt.Errorf("check out %s: %w", rec.Branch, err)
	}
	if rec.session.started {
		return nil
	}
	rec.session.started = true
	return r.tell(rec, atStart, "", payload{Event: "SessionStart", Source: "startup"})
}

func (r *replay) fireHooks(rec record) error {
	if rec.Compact {
		return r.compact(rec)
	}
	if prompt := cmp.Or(rec.queued, rec.typed()); prompt != "" {
		return r.prompt(rec, prompt)
	}
	for _, b := range rec.Message.Content {
		var err error
		switch b.Type {
		case "tool_use":
			err = r.call(rec, b)
		case "tool_result":
			err = r.result(rec, b)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *replay) compact(rec record) error {
	if _, err := r.client.hook(rec.session, payload{Event: "PreCompact"}); err != nil {
		return err
	}
	rec.session.window = nil
	return r.tell(rec, atStart, "a compaction", payload{Event: "SessionStart", Source: "compact"})
}

// prompt ends the turn before it, unless it was queued and so joins that turn.
func (r *replay) prompt(rec record, prompt string) error {
	if rec.queued == "" {
		if err := r.stop(rec.session); err != nil {
			return err
		}
	}
	rec.session.inTurn = true
	return r.tell(rec, atPrompt, prompt, payload{Event: "UserPromptSubmit", Cwd: rec.Cwd, Prompt: prompt})
}

func (r *replay) call(rec record, call block) error {
	rec.session.calls[call.ID] = call
	if call.Name == "Task" || call.Name == "Agent" {
		return r.tell(rec, atSubagent, "", payload{Event: "SubagentStart", Agent: call.ID})
	}
	at, subject := subjectOf(call)
	return r.tell(rec, at, subject, payload{Event: "PreToolUse", Cwd: rec.Cwd, Tool: call.Name, CallID: call.ID, Input: call.Input})
}

func (r *replay) result(rec record, result block) error {
	call, known := rec.session.calls[result.CallID]
	output := result.Content.text()
	if !known || strings.HasPrefix(output, "The user doesn't want") {
		return nil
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
		return r.tell(rec, atError, clip(subject, 150)+" gave: "+output, p)
	}
	return r.tell(rec, at, subject, p)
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

func (r *replay) stop(s *session) error {
	if !s.inTurn {
		return nil
	}
	s.inTurn = false
	_, err := r.client.hook(s, payload{Event: "Stop"})
	return err
}

func (r *replay) end(s *session) error {
	if err := r.stop(s); err != nil {
		return err
	}
	if _, err := r.client.hook(s, payload{Event: "SessionEnd"}); err != nil {
		return err
	}
	return r.keeper.learn(r.client, s.id)
}

// tell runs a hook and records each line that it injects.
func (r *replay) tell(rec record, at moment, cause string, p payload) error {
	s := rec.session
	injected, err := r.client.hook(s, p)
	if err != nil || injected == "" {
		return err
	}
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
	return nil
}
