package recall

import (
	"fmt"
	"slices"
	"strings"

	"carryover/src/internal/action"
	"carryover/src/internal/memory"
	"carryover/src/internal/shell"
	"carryover/src/internal/store"
)

const (
	// actionRules is how many rules one prompt or call brings, and passingRequests
	// how many of them may have been asked for too seldom to be preferences.
	actionRules     = 5
	passingRequests = 2
	// trialSessions is for how many sessions something that came up only once is offered ahead of need.
	trialSessions = 20
)

// rulesFor finds the rules about actions, the strongest first.
func (r *request) rulesFor(why string, actions []string) ([]Hit, error) {
	if len(actions) == 0 {
		return nil, nil
	}
	cues := make([]store.Cue, len(actions))
	for i, name := range actions {
		cues[i] = store.ActionCue(name)
	}
	hits, err := r.cued(why, cues, memory.Preference, memory.Constraint, memory.Decision, memory.Fact, memory.Pitfall)
	if err != nil {
		return nil, err
	}
	hits = slices.DeleteFunc(hits, func(h Hit) bool { return r.heardFirstHand(h) || !directs(h, actions) })
	hits, err = r.withoutOneOffs(hits)
	firm := modelsLast(slices.DeleteFunc(slices.Clone(hits), Hit.AskedBefore))
	passing := slices.DeleteFunc(hits, func(h Hit) bool { return !h.AskedBefore() })
	// The cut comes before the ledger is asked, so that an action that is repeated does not draw ever weaker rules.
	return slices.Concat(firm[:min(len(firm), 2*actionRules)], passing[:min(len(passing), passingRequests)]), err
}

// cameUpOnce recognises a request or a mistake that rules found in a single session.
func cameUpOnce(h Hit) bool {
	return (h.AskedBefore() || h.Kind == memory.Pitfall) && h.Source == memory.ByRule && h.Sessions < 2 && !h.Pinned && !h.Edited
}

// askedOnceElsewhere recognises a request that was made once, and not about any of these actions.
func askedOnceElsewhere(actions ...string) func(Hit) bool {
	return func(h Hit) bool { return h.AskedBefore() && cameUpOnce(h) && !sharesAny(h.Cues.Actions, actions) }
}

// withoutOneOffs drops what came up once, and never again in the many sessions since. It stays
// searchable, counts if it does come up again, and a mistake's cure is still told at its error.
func (r *request) withoutOneOffs(hits []Hit) ([]Hit, error) {
	if r.w.Own.Store == nil || !slices.ContainsFunc(hits, cameUpOnce) {
		return hits, nil
	}
	trialBegan, err := r.w.Own.Store.SessionsAgo(trialSessions)
	if err != nil {
		return nil, fmt.Errorf("count the latest sessions: %w", err)
	}
	return slices.DeleteFunc(hits, func(h Hit) bool { return cameUpOnce(h) && h.LastSeen.Before(trialBegan) }), nil
}

// directs reports whether a memory that mentions an action says how to do it.
// A plain fact must name the very program or file, and a passing request about one file holds for no other.
func directs(h Hit, actions []string) bool {
	mentioned := store.ActionsOf(h.Memory)
	if h.AskedBefore() {
		files := slices.DeleteFunc(action.OfRule(h.Text), func(name string) bool { return !action.IsFile(name) })
		if len(files) > 0 && !sharesAny(files, actions) {
			return false
		}
	}
	plainFact := h.Kind == memory.Fact && len(h.Cues.Actions) == 0 && h.Source != memory.ByUser
	return slices.ContainsFunc(actions, func(name string) bool {
		return slices.Contains(mentioned, name) && (!plainFact || strings.Contains(name, ":"))
	})
}

func sharesAny(some, others []string) bool {
	return slices.ContainsFunc(some, func(name string) bool { return slices.Contains(others, name) })
}

// commandActions are the actions that a command line does or leads up to.
func commandActions(line shell.Line, checks []shell.Check) []string {
	const mostCommands = 8
	var actions []string
	for _, command := range line.Commands()[:min(len(line.Commands()), mostCommands)] {
		actions = append(actions, action.OfCommand(command.Program, command.Words[1:])...)
	}
	for _, check := range checks {
		name, _ := action.At([]string{check.Purpose})
		actions = append(actions, name)
	}
	slices.Sort(actions)
	return slices.Compact(actions)
}

// MayHaveRules reports, without a database, whether a command line is worth asking ForCommand about.
func MayHaveRules(line shell.Line) bool {
	return !line.ReadOnly() || action.When(commandActions(line, nil)) != ""
}

// fileActions are the actions that opening a file bears on. Work that starts on
// the main branch is the last moment for a rule about branching.
func (r *request) fileActions(file string) []string {
	actions := action.OfFile(file)
	if r.onMainBranch() {
		actions = append(actions, action.Branch)
	}
	return actions
}
