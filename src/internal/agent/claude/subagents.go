package claude

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"carryover/src/internal/agent"
)

const subagentsDir = "subagents"

// subagents are the transcripts of a session's subagents, which the client keeps
// in a folder named like the session's own. Their events are read into the
// session's where it reports their end, or else at the end of the turn in which they began.
type subagents struct {
	paths  []string
	unread []subagent
}

type subagent struct {
	path  string
	began time.Time
}

// findSubagents lists a session's subagents. Those that began before since
// belong to turns that have been read already.
func findSubagents(transcript string, since time.Time) *subagents {
	s := &subagents{paths: agent.JSONLIn(filepath.Join(strings.TrimSuffix(transcript, filepath.Ext(transcript)), subagentsDir))}
	for _, path := range s.paths {
		info, err := os.Stat(path)
		if err != nil || info.ModTime().Before(since) {
			continue
		}
		head, err := Code{}.Head(path)
		if err == nil && !head.At.Before(since) {
			s.unread = append(s.unread, subagent{path, head.At})
		}
	}
	slices.SortStableFunc(s.unread, func(a, b subagent) int { return a.began.Compare(b.began) })
	return s
}

// named returns the transcript of the subagent with the given id, if there is one.
func (s *subagents) named(id string) []string {
	at := slices.IndexFunc(s.paths, func(path string) bool { return filepath.Base(path) == "agent-"+id+".jsonl" })
	if at < 0 {
		return nil
	}
	s.unread = slices.DeleteFunc(s.unread, func(sub subagent) bool { return sub.path == s.paths[at] })
	return []string{s.paths[at]}
}

// begun returns the unread transcripts that began before a time, or all if it is zero.
func (s *subagents) begun(before time.Time) (paths []string) {
	for len(s.unread) > 0 && (before.IsZero() || s.unread[0].began.Before(before)) {
		paths = append(paths, s.unread[0].path)
		s.unread = s.unread[1:]
	}
	return paths
}

// parentOf gives the session's transcript for a subagent's, and else "".
func parentOf(path string) string {
	separator := string(filepath.Separator)
	at := strings.LastIndex(path, separator+subagentsDir+separator)
	if at > 0 {
		return path[:at] + ".jsonl"
	}
	return ""
}

// subagentCalls reads the tool calls of subagents, as asides at an offset of the
// session's transcript. What cannot be read of them is left out.
func subagentCalls(paths []string, offset int64) (calls []agent.Event) {
	for _, path := range paths {
		for e := range agent.Events(Code{}, path, agent.Position{}) {
			// A subagent's todo list is not the session's.
			if e.Call != nil && e.Kind != agent.Todos {
				e.Aside = true
				e.Offset = offset
				calls = append(calls, e)
			}
		}
	}
	return calls
}
