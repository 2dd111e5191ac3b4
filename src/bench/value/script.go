package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"carryover/src/bench/drive"
)

// script is a session that has no transcript of its own.
type script struct {
	Time   time.Time `json:"time"`
	Branch string    `json:"branch"`
	Steps  []step    `json:"steps"`
}

// step holds any of these, which happen in this order: a prompt, a file read or a command run, its output, and a reply.
type step struct {
	User   string `json:"user"`
	Read   string `json:"read"`
	Run    string `json:"run"`
	Output string `json:"output"`
	Claude string `json:"claude"`
}

type object = map[string]any

// session writes the script as Claude Code would have. Ids come from its name, so they are the same in each run.
func (sc script) session(name string) *session {
	id := uuid(name)
	var records []object
	var parent any
	add := func(speaker string, content any) object {
		own := uuid(fmt.Sprint(name, "/", len(records)))
		rec := object{
			"type": speaker, "uuid": own, "parentUuid": parent, "sessionId": id, "cwd": shownProject, "entrypoint": "cli",
			"gitBranch": cmp.Or(sc.Branch, "main"), "timestamp": sc.Time.Add(time.Duration(len(records)) * 30 * time.Second),
			"message": object{"role": speaker, "content": content},
		}
		parent = own
		records = append(records, rec)
		return rec
	}
	for i, st := range sc.Steps {
		call := "toolu_" + hash(name, fmt.Sprint(i))
		if st.User != "" {
			add("user", st.User)["origin"] = object{"kind": "human"}
		}
		if st.Read != "" {
			input := object{"file_path": shownProject + "/" + st.Read}
			add("assistant", []object{{"type": "tool_use", "id": call, "name": "Read", "input": input}})
		}
		if st.Run != "" {
			add("assistant", []object{{"type": "tool_use", "id": call, "name": "Bash", "input": object{"command": st.Run}}})
		}
		if st.Output != "" {
			result := add("user", []object{{"type": "tool_result", "tool_use_id": call, "content": st.Output}})
			result["toolUseResult"] = object{"stdout": st.Output}
		}
		if st.Claude != "" {
			add("assistant", []object{{"type": "text", "text": st.Claude}})
		}
	}
	var transcript []byte
	for _, rec := range records {
		line := drive.Must(json.Marshal(rec))
		transcript = append(append(transcript, line...), '\n')
	}
	return parseSession(id, transcript)
}

func uuid(name string) string {
	first, last := hash(name), hash(name, "last")
	return first[:8] + "-" + first[8:] + "-4000-8000-" + last
}

// probe plays a script as a new session that leaves no transcript, and returns what it was told.
func (r *replay) probe(name string, sc script) []told {
	sc.Time = time.Now()
	s := sc.session(name + "/probe")
	s.probe = true
	from := len(r.lines)
	r.playAll([]*session{s})
	return r.lines[from:]
}
