package tests

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/goccy/go-json"
)

// exchange is a session of one turn, in no client's form.
type exchange struct {
	id, prompt, reply string
	runs              []commandRun
}

type commandRun struct {
	line, output string
	exit         int
}

// transcriptForm is one of the ways in which another agent stores a session.
type transcriptForm struct {
	name, agent, resume string
	// write saves the session where its client would.
	write func(*machine, exchange) string
}

func transcriptForms() []transcriptForm {
	return []transcriptForm{
		{"codex", "codex", "codex resume ", (*machine).codexRollout},
		{"old codex", "codex", "codex resume ", (*machine).oldCodexRollout},
		{"gemini", "gemini", "gemini --resume ", (*machine).geminiLines},
		{"old gemini", "gemini", "gemini --resume ", (*machine).geminiDocument},
		{"opencode", "opencode", "opencode --session ", (*machine).openCodeExport},
		{"opencode 2", "opencode", "opencode --session ", (*machine).openCode2Export},
		{"copilot", "copilot", "copilot --resume=", (*machine).copilotEvents},
	}
}

func anHourAgo() string { return time.Now().Add(-time.Hour).UTC().Format(time.RFC3339) }

// saveRecords writes a file under the home folder, with a line for each record.
func (m *machine) saveRecords(path string, records ...fields) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	for _, record := range records {
		must(m.t, encoder.Encode(record))
	}
	path = filepath.Join(m.home, path)
	putFile(m.t, path, text.String())
	return path
}

func codexRecord(kind string, payload fields) fields {
	return fields{"timestamp": anHourAgo(), "type": kind, "payload": payload}
}

func codexItem(item fields) fields {
	return codexRecord("event_msg", fields{"type": "item_completed", "item": item})
}

func (m *machine) codexOpening(e exchange) []fields {
	added := "# AGENTS.md instructions for the shop\n\n<INSTRUCTIONS>remember: the client's own words</INSTRUCTIONS>"
	return []fields{
		codexRecord("session_meta", fields{"id": e.id, "cwd": m.project, "source": "cli"}),
		codexRecord("response_item", fields{"type": "message", "role": "user", "content": []fields{{"type": "input_text", "text": added}}}),
	}
}

func codexTurn(e exchange) []fields {
	records := []fields{codexItem(fields{"type": "UserMessage", "content": []fields{{"type": "text", "text": e.prompt}}})}
	for i, run := range e.runs {
		records = append(records, codexItem(fields{
			"type": "CommandExecution", "id": e.id + "-call-" + strconv.Itoa(i), "command": []string{"/bin/bash", "-lc", run.line},
			"aggregated_output": run.output, "exit_code": run.exit,
		}))
	}
	return append(records, codexItem(fields{"type": "AgentMessage", "content": []fields{{"type": "Text", "text": e.reply}}}))
}

func codexPath(id string) string { return ".codex/sessions/2026/01/05/rollout-" + id + ".jsonl" }

func (m *machine) codexRollout(e exchange) string {
	return m.saveRecords(codexPath(e.id), append(m.codexOpening(e), codexTurn(e)...)...)
}

func (m *machine) oldCodexRollout(e exchange) string {
	records := append(m.codexOpening(e), codexRecord("event_msg", fields{"type": "user_message", "message": e.prompt}))
	for i, run := range e.runs {
		id := e.id + "-call-" + strconv.Itoa(i)
		output := fmt.Sprintf("Wall time: 1 seconds\nProcess exited with code %d\nOutput:\n%s", run.exit, run.output)
		arguments := `{"cmd":` + strconv.Quote(run.line) + `}`
		records = append(records,
			codexRecord("response_item", fields{"type": "function_call", "name": "exec_command", "call_id": id, "arguments": arguments}),
			codexRecord("response_item", fields{"type": "function_call_output", "call_id": id, "output": output}))
	}
	return m.saveRecords(codexPath(e.id), append(records, codexRecord("event_msg", fields{"type": "agent_message", "message": e.reply}))...)
}

func geminiOutput(run commandRun) string {
	if run.exit == 0 {
		return "Output: " + run.output + "\nProcess Group PGID: 7"
	}
	return fmt.Sprintf("Output: %s\nExit Code: %d\nProcess Group PGID: 7", run.output, run.exit)
}

func geminiMessage(id, from, text string) fields {
	return fields{"id": id, "timestamp": anHourAgo(), "type": from, "content": []fields{{"text": text}}}
}

func geminiMessages(e exchange) []fields {
	messages := []fields{geminiMessage(e.id+"-prompt", "user", "<hook_context>remember: the client's own words</hook_context>\n"+e.prompt)}
	for i, run := range e.runs {
		id := e.id + "-call-" + strconv.Itoa(i)
		message := geminiMessage(id, "gemini", "")
		message["toolCalls"] = []fields{{
			"id": id, "name": "run_shell_command", "args": fields{"command": run.line}, "status": "success",
			"result": []fields{{"functionResponse": fields{"response": fields{"output": geminiOutput(run)}}}},
		}}
		messages = append(messages, message)
	}
	return append(messages, geminiMessage(e.id+"-reply", "gemini", e.reply))
}

func (m *machine) projectHash() string { return fmt.Sprintf("%x", sha256.Sum256([]byte(m.project))) }

func (m *machine) geminiLines(e exchange) string { return m.geminiLinesOf(e.id, geminiMessages(e)...) }

func (m *machine) geminiLinesOf(id string, lines ...fields) string {
	putFile(m.t, filepath.Join(m.home, ".gemini/tmp/shop/.project_root"), m.project)
	header := fields{"sessionId": id, "projectHash": m.projectHash(), "startTime": anHourAgo()}
	return m.saveRecords(".gemini/tmp/shop/chats/session-"+id+".jsonl", append([]fields{header}, lines...)...)
}

func (m *machine) geminiDocument(e exchange) string {
	messages, err := json.Marshal(geminiMessages(e))
	must(m.t, err)
	putFile(m.t, filepath.Join(m.home, ".gemini/projects.json"), fmt.Sprintf(`{"projects": {%q: "shop"}}`, m.project))
	path := filepath.Join(m.home, ".gemini/tmp", m.projectHash(), "chats/session-"+e.id+".json")
	putFile(m.t, path, fmt.Sprintf("{\n\"sessionId\": %q,\n\"projectHash\": %q,\n\"messages\": %s\n}", e.id, m.projectHash(), messages))
	return path
}

func (m *machine) openCodeExport(e exchange) string {
	asked := []fields{{"type": "text", "text": e.prompt}, {"type": "text", "synthetic": true, "text": "remember: the client's own words"}}
	var done []fields
	for _, run := range e.runs {
		state := fields{"status": "completed", "input": fields{"command": run.line}, "output": run.output, "metadata": fields{"exit": run.exit}}
		done = append(done, fields{"type": "tool", "tool": "bash", "state": state})
	}
	return m.saveRecords("exports/"+e.id+".json", fields{"info": fields{"id": e.id, "directory": m.project}, "messages": []fields{
		{"info": fields{"id": "1", "role": "user"}, "parts": asked},
		{"info": fields{"id": "2", "role": "assistant"}, "parts": append(done, fields{"type": "text", "text": e.reply})},
	}})
}

func (m *machine) openCode2Export(e exchange) string {
	done := []fields{{"type": "reasoning", "text": "remember: the client's own words"}}
	for _, run := range e.runs {
		state := fields{
			"status": "completed", "input": fields{"command": run.line}, "metadata": fields{"exit": run.exit},
			"content": []fields{{"type": "text", "text": run.output}},
		}
		done = append(done, fields{"type": "tool", "name": "shell", "state": state})
	}
	missing := fields{"status": "error", "input": fields{"path": "gone.go"}, "error": fields{"type": "tool.execution", "message": "not found"}}
	done = append(done, fields{"type": "tool", "name": "read", "state": missing})
	info := fields{"id": e.id, "location": fields{"directory": m.project}}
	return m.saveRecords("exports/"+e.id+".json", fields{"info": info, "messages": []fields{
		{"id": "msg_1", "type": "user", "text": e.prompt, "time": fields{"created": time.Now().Add(-time.Hour).UnixMilli()}},
		{"id": "msg_2", "type": "synthetic", "text": "remember: the client's own words"},
		{"id": "msg_3", "type": "assistant", "content": append(done, fields{"type": "text", "text": e.reply})},
	}})
}

func (m *machine) copilotEvents(e exchange) string {
	var records []fields
	add := func(kind string, data fields) {
		records = append(records, fields{"type": kind, "id": e.id + strconv.Itoa(len(records)), "timestamp": anHourAgo(), "data": data})
	}
	add("session.start", fields{"sessionId": e.id, "context": fields{"cwd": m.project}})
	add("user.message", fields{"content": e.prompt + "\n<reminder>remember: the client's own words</reminder>"})
	for i, run := range e.runs {
		id := strconv.Itoa(i)
		output := fmt.Sprintf("%s\n<exited with exit code %d>", run.output, run.exit)
		add("tool.execution_start", fields{"toolCallId": id, "toolName": "bash", "arguments": fields{"command": run.line}})
		add("tool.execution_complete", fields{"toolCallId": id, "success": true, "result": fields{"content": output}})
	}
	add("assistant.message", fields{"content": e.reply})
	return m.saveRecords(".copilot/session-state/"+e.id+"/events.jsonl", records...)
}

// hookOf runs another agent's hook, and returns what it printed.
func (m *machine) hookOf(agent, event string, given fields) string {
	m.t.Helper()
	o := m.try(m.payload(given), "hook", event, "--agent", agent)
	if o.code != 0 || o.stderr != "" {
		m.t.Fatalf("hook %s of %s exited with %d: %s", event, agent, o.code, o.stderr)
	}
	return o.stdout
}
