// Package copilot is the adapter for the transcripts of GitHub's Copilot CLI.
package copilot

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"carryover/src/internal/agent"
	"carryover/src/internal/project/config"
)

// CLI is the adapter for Copilot CLI.
type CLI struct{}

// Name is the client's name on the command line.
func (CLI) Name() string { return "copilot" }

// Resume is the command that goes on with a session.
func (CLI) Resume(session string) string { return agent.WithSession("copilot --resume=", session) }

// History lists the transcripts of sessions that started in or below the folders.
func (c CLI) History(env config.Env, dirs []string) []string {
	paths := agent.JSONLIn(filepath.Join(env.Folder("COPILOT_HOME", ".copilot"), "session-state"))
	// A session's folder also holds the files that the agent made.
	paths = slices.DeleteFunc(paths, func(path string) bool { return !c.Writes(agent.OpeningOf(path)) })
	return agent.StartedIn(dirs, paths, func(path string) string {
		head, _ := c.Head(path) // what cannot be read started nowhere
		return head.Dir
	})
}

// Writes reports whether a transcript is Copilot CLI's.
func (CLI) Writes(opening agent.Opening) bool { return opening["type"] == "session.start" }

// Head reads only the first record.
func (CLI) Head(path string) (agent.Head, error) {
	first, err := agent.First[record](path)
	return agent.Head{Dir: first.Data.Context.Cwd, At: agent.TimeOf(first.Timestamp, time.Time{})}, err
}

// Read yields the events of each record.
func (CLI) Read(t *agent.Transcript, yield func([]agent.Event) bool) error {
	first, err := agent.First[record](t.Path)
	if err != nil {
		return err
	}
	p := &parser{pending: map[string]data{}}
	session := cmp.Or(first.Data.Session, filepath.Base(filepath.Dir(t.Path)))
	p.Now = agent.Event{Session: session, At: t.Written, Dir: first.Data.Context.Cwd, Branch: first.Data.Context.Branch}
	for line, rec := range agent.Records[record](t) {
		p.Now.At = t.TimeOf(rec.Timestamp, p.Now.At)
		p.Now.Offset = line.Offset
		p.parse(rec)
		if !yield(p.Take()) {
			break
		}
	}
	return t.Err
}
