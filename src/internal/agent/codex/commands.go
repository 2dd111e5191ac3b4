package codex

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-json"
	"mvdan.cc/sh/v3/syntax"

	"carryover/src/internal/agent"
)

// commandInput is what the client's shell tools take.
type commandInput struct {
	Cmd string `json:"cmd"`
	// Command is a line, or the words of a program's call.
	Command json.RawMessage `json:"command"`
	Workdir string          `json:"workdir"`
	Process json.RawMessage `json:"session_id"`
}

func (in commandInput) process() string { return strings.Trim(string(in.Process), `"`) }

// describe gives a call its line.
func (in commandInput) describe(call *agent.Call) {
	var words []string
	if len(in.Command) == 0 || in.Command[0] != '[' || !agent.Decode(in.Command, &words) {
		call.SetCommand(cmp.Or(in.Cmd, agent.TextOf(in.Command)))
		return
	}
	last := len(words) - 1
	if last >= 2 && slices.Contains([]string{"-lc", "-c", "-Command"}, words[last-1]) && isShell(words[0]) {
		call.SetCommand(words[last])
		call.PowerShell = words[last-1] == "-Command"
		return
	}
	for i, word := range words {
		words[i], _ = syntax.Quote(word, syntax.LangBash) // only a NUL cannot be quoted, and no program was given one
	}
	call.SetCommand(strings.Join(words, " "))
}

func isShell(program string) bool {
	program = strings.TrimSuffix(strings.ToLower(program), ".exe")
	return strings.HasSuffix(program, "sh") || strings.HasSuffix(program, "powershell")
}

// outcome is what a shell tool tells the model. It has an exit code, or a process that still runs, or neither.
type outcome struct {
	Output   string          `json:"output"`
	ExitCode *int            `json:"exit_code"`
	Process  json.RawMessage `json:"session_id"`
	Metadata struct {
		ExitCode *int `json:"exit_code"`
	} `json:"metadata"`
}

func (o outcome) passed() bool { return o.ExitCode != nil && *o.ExitCode == 0 }

// readOutcome looks for the exit code only in the client's own heading, since a command can print anything.
func readOutcome(text string) (o outcome) {
	if strings.HasPrefix(text, "{") && agent.Decode([]byte(text), &o) {
		o.ExitCode = cmp.Or(o.ExitCode, o.Metadata.ExitCode)
		return o
	}
	heading, output, found := strings.Cut(text, "\nOutput:")
	if !found {
		return outcome{Output: text}
	}
	o = outcome{Output: strings.TrimPrefix(output, "\n")}
	for line := range strings.SplitSeq(heading, "\n") {
		space := strings.LastIndexByte(line, ' ') + 1
		number, err := strconv.Atoi(line[space:])
		if err != nil {
			continue
		}
		switch line[:space] {
		case "Exit code: ", "Process exited with code ":
			o.ExitCode = &number
		case "Process running with session ID ":
			o.Process = []byte(line[space:])
		}
	}
	return o
}

// finish notes how a command went. Without an exit code nothing is known.
func finish(call *agent.Call, output string, exitCode *int) {
	call.Output = output
	call.Unfinished = exitCode == nil || *exitCode < 0 || *exitCode == 124 // the client's code for a timeout
	call.Failed = exitCode != nil && *exitCode != 0
	marks := []string{" tokens truncated…", " chars truncated…", " bytes omitted ...", "Warning: truncated output"}
	call.Cut = slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(output, mark) })
}

// progress adds what a command printed. One that still runs is told of at once too, since its end may never be.
func (p *parser) progress(use *toolUse, o outcome) {
	polled := use.Unfinished
	finish(&use.Call, use.Output+o.Output, o.ExitCode)
	call := use.Call
	switch {
	case o.ExitCode != nil:
		use.ended = true
		p.Called(use.id, use.input.Workdir, &call)
	case !polled:
		p.running[string(o.Process)] = use
		p.Called(use.id+"/begun", use.input.Workdir, &call)
	}
}

func (p *parser) polled(process string, o outcome) {
	use := p.running[process]
	if use != nil && !use.ended && process != "" {
		p.progress(use, o)
	}
}

func (p *parser) commandEnded(it *item) {
	id := cmp.Or(it.CallID, it.ID)
	source := agent.TextOf(it.Source)
	use := p.pending[id]
	if source == "unified_exec_interaction" || use != nil && use.ended {
		return
	}
	call := &agent.Call{Tool: "Bash", Asked: agent.Command}
	commandInput{Command: it.Command}.describe(call)
	if source == "user_shell" {
		call.Output = it.Printed
		p.Shown(id, call)
		return
	}
	p.commandEvents = true
	if use != nil && use.Asked == agent.Command {
		use.ended = true
	}
	if it.Status == "declined" {
		p.Rejected(id, call, "")
		return
	}
	finish(call, it.Printed, it.ExitCode)
	call.Failed = call.Failed || it.Status == "failed"
	p.Called(id, it.folder(), call)
}

// folder is where a command ran. Newer versions write it as a URL.
func (it *item) folder() string {
	address, err := url.Parse(it.Cwd)
	if err != nil || address.Scheme != "file" {
		return it.Cwd
	}
	if strings.Index(address.Path, ":") == len("/C") {
		return address.Path[1:]
	}
	return address.Path
}

// script reads a call of the tool that runs the model's JavaScript, which calls the other tools. Only a
// script that makes one call and prints its whole result shows how a command went.
func (p *parser) script(use *toolUse, output string) {
	if p.commandEvents {
		return
	}
	_, printed, _ := strings.Cut(output, "\nOutput:\n")
	o := outcome{Output: strings.TrimSpace(printed)}
	calls := strings.Split(use.source, "tools.")[1:]
	if len(calls) == 1 && strings.Contains(use.source, "JSON.stringify(") && strings.HasPrefix(o.Output, `{"chunk_id"`) {
		o = readOutcome(o.Output)
	}
	for i, call := range calls {
		inner := &toolUse{id: use.id + "/" + strconv.Itoa(i), Call: agent.Call{Tool: use.Tool, Asked: agent.Command}}
		inner.SetCommand(agent.TextOf(property(call, "cmd")))
		inner.input.Workdir = agent.TextOf(property(call, "workdir"))
		switch {
		case strings.HasPrefix(call, "write_stdin("):
			p.polled(string(property(call, "session_id")), o)
		case strings.HasPrefix(call, "exec_command(") && inner.Command != "":
			p.progress(inner, o)
		case !strings.HasPrefix(call, patchTool):
			p.Called(inner.id, "", &agent.Call{Tool: use.Tool, Asked: agent.Tool, Arguments: []string{call}, Output: o.Output})
		}
	}
}

// property finds a value in the text of an object, if it is written as JSON and is no part of an expression.
func property(object, name string) json.RawMessage {
	for _, key := range []string{name + ":", `"` + name + `":`} {
		_, rest, found := strings.Cut(object, key)
		rest = strings.TrimSpace(rest)
		value, err := strconv.QuotedPrefix(rest)
		if err != nil {
			value = rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))]
		}
		if found && agent.HasPrefix(strings.TrimSpace(rest[len(value):]), ",", "}") {
			return json.RawMessage(value)
		}
	}
	return nil
}
