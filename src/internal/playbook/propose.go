package playbook

import (
	"fmt"
	"slices"
	"strings"

	"carryover/src/internal/curate/guard"
	"carryover/src/internal/memory"
	"carryover/src/internal/store"
)

// propose puts a change's guard up for review, if the rule was told in that session and the digest shows the commands.
// A guard that is not borne out is left out, and its change stays.
func (e editor) propose(p proved, seen evidence) error {
	g := guard.Guard{Memory: p.target.ID, Command: strings.Trim(p.Guard, "` "), Needs: strings.Trim(p.Needs, "` ")}
	if !p.target.Global {
		g.Project = e.w.Project.ID
	}
	complained := p.Op == confirm && p.said.voice == typed && p.target.Status == memory.Active
	if !complained || p.target.guarded || !g.Suggestible() || !seen.ranBefore(p.said).hasCommands(plain(g.Command)) {
		return nil
	}
	if g.Needs != "" && !seen.sourcesFor(p.said.session, true).hasCommands(plain(g.Needs)) {
		return nil
	}
	const tellingsWeighed = 1000
	tellings, err := e.project.Injections(g.Memory, tellingsWeighed)
	if err != nil {
		return fmt.Errorf("look up when %s was told: %w", g.Memory, err)
	}
	cameBefore := func(told store.Injection) bool { return told.Session == p.said.session && told.At.Before(p.said.at) }
	if !slices.ContainsFunc(tellings, cameBefore) {
		return nil
	}
	if err := guard.Propose(e.w.Env, g); err != nil {
		e.w.Log.Warn("a guard could not be proposed", "why", err) // status reports a file that cannot be read
	}
	return nil
}

// ranBefore is the calls that a session made before one of its lines.
func (e evidence) ranBefore(said line) (calls sources) {
	for _, w := range e {
		if w.session == said.session && !w.at.After(said.at) && (w.voice == ran || w.voice == failed) {
			call, _, _ := strings.Cut(w.plain, " → ")
			calls = append(calls, call)
		}
	}
	return calls
}
