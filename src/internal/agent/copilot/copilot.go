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
	var first record
	err := agent.First(path, &first)
	return agent.Head{Dir: first.Data.Context.Cwd, At: agent.TimeOf(first.Timestamp, time.Time{})}, err
}

// Open starts reading at a saved position, or from the top if the file no longer holds what was read before.
func (CLI) Open(path string, from agent.Position) (agent.Transcript, error) {
	var first record
	if err := agent.First(path, &first); err != nil {
		return nil, err
	}
	lines, err := agent.OpenLines(path, from, agent.ReadAhead)
	if err != nil {
		return nil, err
	}
	p := &parser{lines: lines, pending: map[string]data{}}
	p.Now = agent.Event{
		Session: cmp.Or(first.Data.Session, filepath.Base(filepath.Dir(path))), At: lines.Written.UTC().Truncate(time.Second),
		Dir: first.Data.Context.Cwd, Branch: first.Data.Context.Branch,
	}
	return agent.Stream(lines, &p.Script, p.parse), nil
}
