//go:build unix

package tests

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/goccy/go-json"
)

// session writes a transcript as the client does.
type session struct {
	m        *machine
	id, path string
	at       time.Time
	lines    []string
}

// session starts a transcript an hour ago. Its file is outside the home folder.
func (m *machine) session(id string) *session {
	return &session{m: m, id: id, path: filepath.Join(m.root, "transcripts", id+".jsonl"), at: time.Now().Add(-time.Hour)}
}

// record adds a line, with the fields that every record has.
func (s *session) record(given fields) *session {
	s.at = s.at.Add(time.Second)
	all := fields{"uuid": fmt.Sprintf("%s-%d", s.id, len(s.lines)), "sessionId": s.id, "cwd": s.m.project, "gitBranch": "main", "timestamp": s.at.UTC().Format(time.RFC3339Nano)}
	for name, value := range given {
		all[name] = value
	}
	line, err := json.Marshal(all)
	must(s.m.t, err)
	s.lines = append(s.lines, string(line)+"\n")
	return s
}

func (s *session) prompt(text string) *session {
	return s.record(fields{"type": "user", "message": fields{"role": "user", "content": text}})
}

func (s *session) reply(text string) *session {
	return s.record(fields{"type": "assistant", "message": fields{"content": []fields{{"type": "text", "text": text}}}})
}

// nextCall is the id that the next tool call will have.
func (s *session) nextCall() string { return fmt.Sprintf("call-%s-%d", s.id, len(s.lines)) }

func (s *session) tool(name string, input fields, output string, failed bool) *session {
	id := s.nextCall()
	s.record(fields{"type": "assistant", "message": fields{"content": []fields{{"type": "tool_use", "id": id, "name": name, "input": input}}}})
	return s.record(fields{"type": "user", "message": fields{"content": []fields{{"type": "tool_result", "tool_use_id": id, "content": output, "is_error": failed}}}})
}

// bash runs a command; it failed if its output opens with the exit code.
func (s *session) bash(command, output string) *session {
	return s.tool("Bash", fields{"command": command}, output, strings.HasPrefix(output, "Exit code"))
}

func (s *session) edit(file string) *session {
	return s.tool("Edit", fields{"file_path": filepath.Join(s.m.project, file)}, "updated", false)
}

// todos replaces the list; an item that opens with "x " is completed.
func (s *session) todos(items ...string) *session {
	var list []fields
	for _, item := range items {
		text, done := strings.CutPrefix(item, "x ")
		list = append(list, fields{"content": text, "status": map[bool]string{true: "completed", false: "pending"}[done]})
	}
	return s.tool("TodoWrite", fields{"todos": list}, "ok", false)
}

func (s *session) text() string { return strings.Join(s.lines, "") }

// save writes the file and returns its path.
func (s *session) save() string {
	putFile(s.m.t, s.path, s.text())
	return s.path
}

// hook fires an event of this session, with the file as it stands.
func (s *session) hook(event string, given fields) answer {
	s.m.t.Helper()
	all := fields{"session_id": s.id, "transcript_path": s.path}
	for name, value := range given {
		all[name] = value
	}
	return s.m.hook(event, all)
}

// stop saves the transcript and ends the turn.
func (s *session) stop() answer {
	s.m.t.Helper()
	s.save()
	return s.hook("stop", nil)
}
