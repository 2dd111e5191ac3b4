package main

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"carryover/src/internal/memory"
)

// The moments at which Claude is told something.
const (
	atStart    = "pack"
	atPrompt   = "prompt"
	atTool     = "tool"
	atSubagent = "subagent"
)

// told is one entry of an injected block.
type told struct {
	Key     string `json:"key"`
	Session string `json:"session"`
	Moment  string `json:"moment"`
	// At is the id of the prompt or tool call, and Cause its text.
	At      string `json:"at,omitempty"`
	Cause   string `json:"cause,omitempty"`
	Heading string `json:"heading,omitempty"`
	Text    string `json:"text"`
}

// replay is all that Claude was told in one history.
type replay struct {
	client *client
	// model is nil if only the rules learn.
	model    *mockModel
	sessions []*session
	lines    []told
	// chars counts the injected characters of each session, frames included.
	chars map[string]int
	// before and after hold the context window at each prompt or tool call, and
	// once the call has its result.
	before, after map[string][]string
}

func replayHistory(opts options, folder, home string, reach int) (*replay, error) {
	sessions, err := readSessions(folder)
	if err != nil {
		return nil, err
	}
	sessions = sessions[:min(len(sessions), reach)]
	c, err := newClient(opts, home, checkouts(sessions))
	if err != nil {
		return nil, err
	}
	r := &replay{client: c, sessions: sessions, chars: map[string]int{}, before: map[string][]string{}, after: map[string][]string{}}
	if opts.usesModel() {
		r.model, err = newMockModel(opts, filepath.Base(folder), home)
		if err != nil {
			return nil, err
		}
		defer r.model.server.Close()
	}
	play, end := r.play, r.end
	if opts.requests != "" {
		play, end = c.write, r.summarize
	}
	written := map[*session]int{}
	for _, rec := range interleave(sessions) {
		if err := play(rec); err != nil {
			return nil, err
		}
		written[rec.session]++
		if written[rec.session] < len(rec.session.records) {
			continue
		}
		if err := end(rec.session); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// play fires the hooks that the client fired around a record, and writes it.
func (r *replay) play(rec record) error {
	if rec.spoken() && !rec.copied && !rec.Sidechain {
		if err := r.fireHooks(rec); err != nil {
			return err
		}
	}
	return r.client.write(rec)
}

func (r *replay) fireHooks(rec record) error {
	s := rec.session
	if err := r.client.checkOut(rec.Branch); err != nil {
		return err
	}
	if !s.started {
		s.started = true
		if err := r.tell(s, told{Moment: atStart}, payload{Event: "SessionStart", Source: "startup"}); err != nil {
			return err
		}
	}
	if rec.Compact {
		return r.compact(rec)
	}
	prompt := rec.typed()
	if prompt != "" {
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
	return r.tell(rec.session, told{Moment: atStart, At: rec.UUID, Cause: "a compaction"},
		payload{Event: "SessionStart", Source: "compact"})
}

func (r *replay) prompt(rec record, prompt string) error {
	s := rec.session
	if err := r.stop(s); err != nil {
		return err
	}
	s.inTurn = true
	err := r.tell(s, told{Moment: atPrompt, At: rec.UUID, Cause: prompt}, payload{Event: "UserPromptSubmit", Cwd: rec.Cwd, Prompt: prompt})
	r.before[s.id+rec.UUID] = s.window
	return err
}

// call notes the window first: what the hook adds arrives only with the call's result.
func (r *replay) call(rec record, call block) error {
	s := rec.session
	s.calls[call.ID] = call
	r.before[s.id+call.ID] = s.window
	moment := told{Moment: atTool, At: call.ID, Cause: call.Name + " " + string(call.Input)}
	if call.Name == "Task" || call.Name == "Agent" {
		moment.Moment = atSubagent
		return r.tell(s, moment, payload{Event: "SubagentStart", Agent: call.ID})
	}
	return r.tell(s, moment, payload{Event: "PreToolUse", Cwd: rec.Cwd, Tool: call.Name, CallID: call.ID, Input: call.Input})
}

func (r *replay) result(rec record, result block) error {
	s := rec.session
	call, known := s.calls[result.CallID]
	output := result.Content.text()
	if !known || strings.HasPrefix(output, "The user doesn't want") {
		r.after[s.id+result.CallID] = s.window
		return nil
	}
	moment := told{Moment: atTool, At: call.ID, Cause: call.Name + " " + memory.Clip(string(call.Input), 200) + " gave " + output}
	p := payload{Event: "PostToolUse", Cwd: rec.Cwd, Tool: call.Name, CallID: call.ID, Input: call.Input}
	if result.IsError {
		p.Event = "PostToolUseFailure"
		p.Error = output
	} else {
		p.Response = rec.Result
	}
	err := r.tell(s, moment, p)
	r.after[s.id+call.ID] = s.window
	return err
}

func (r *replay) stop(s *session) error {
	if !s.inTurn {
		return nil
	}
	s.inTurn = false
	_, err := r.client.hook(s, payload{Event: "Stop"})
	return err
}

// end also waits for the worker, which in real life has minutes before the next session.
func (r *replay) end(s *session) error {
	if err := r.stop(s); err != nil {
		return err
	}
	if _, err := r.client.hook(s, payload{Event: "SessionEnd"}); err != nil {
		return err
	}
	if _, err := r.client.run("", "compress"); err != nil {
		return err
	}
	return r.summarize(s)
}

func (r *replay) summarize(s *session) error {
	if r.model == nil {
		return nil
	}
	return r.model.summarize(r.client, s)
}

// tell runs a hook and records each entry of the block that it injects.
func (r *replay) tell(s *session, moment told, p payload) error {
	injected, err := r.client.hook(s, p)
	if err != nil {
		return err
	}
	r.chars[s.id] += utf8.RuneCountInString(injected)
	moment.Session = s.id
	moment.Cause = memory.Clip(moment.Cause, 600)
	for line := range strings.Lines(strings.ReplaceAll(injected, "\n  ", " / ")) {
		text, isEntry := strings.CutPrefix(strings.TrimSpace(line), "- ")
		if !isEntry {
			moment.Heading = text
			continue
		}
		moment.Text = strings.ReplaceAll(text, r.client.home, "~")
		moment.Key = keyOf(moment)
		r.lines = append(r.lines, moment)
		if moment.Moment != atSubagent {
			s.window = append(slices.Clip(s.window), text)
		}
	}
	return nil
}
