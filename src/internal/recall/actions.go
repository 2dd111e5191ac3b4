package recall

import (
	"fmt"
	"slices"
	"strings"

	"carryover/src/internal/action"
	"carryover/src/internal/memory"
	"carryover/src/internal/rank"
	"carryover/src/internal/shell"
	"carryover/src/internal/store"
	"carryover/src/internal/words"
)

const (
	// actionRules is how many rules one prompt or call brings, and passingRequests
	// how many of them may have been asked for too seldom to be preferences.
	actionRules     = 5
	passingRequests = 2
	// usualMistakes is how many mistakes are told ahead of one step. The others come with their errors.
	usualMistakes = 2
	// inferredRules is how many of them may be what a model made of one session.
	inferredRules = 3
	// trialSessions is for how many sessions something that came up only once is offered ahead of need.
	trialSessions = 20
)

// step is a moment at which rules are asked for.
type step struct {
	why     string
	actions []string
	// subject is what is known of the work in hand, by which rules that came up once are chosen.
	subject string
	// unfit recognises the rules that this moment is not the one for.
	unfit func(Hit) bool
}

// rulesFor finds the rules about a step's actions, the strongest first.
func (r *request) rulesFor(s step) ([]Hit, error) {
	hits, err := r.mentioning(s.why, s.actions)
	if err != nil {
		return nil, err
	}
	hits = slices.DeleteFunc(hits, func(h Hit) bool { return r.heardFirstHand(h) || s.unfit(h) || aboutSomethingElse(h, s.actions) })
	hits, err = r.withoutOneOffs(hits)
	all := pool(hits)
	passing := all.draw(s.why, Hit.AskedBefore)
	mistakes := all.draw(s.why, func(h Hit) bool { return h.Kind == memory.Pitfall && h.Source == memory.ByRule && !h.Pinned })
	slices.SortStableFunc(mistakes, func(a, b Hit) int { return b.Sessions - a.Sessions })
	inferred := all.draw(s.why, func(h Hit) bool { return h.Source == memory.ByModel && cameUpOnce(h) })
	if len(inferred) > inferredRules {
		closestFirst(inferred, s.subject)
	}
	// The cut comes before the ledger is asked, so that an action that is repeated does not draw ever weaker rules.
	return slices.Concat(
		first(all, 2*actionRules), first(mistakes, usualMistakes), first(inferred, inferredRules), first(passing, passingRequests),
	), err
}

func first(hits []Hit, most int) []Hit { return hits[:min(len(hits), most)] }

// closestFirst orders hits by the words that they share with a subject. Being the user's own wish counts as one.
func closestFirst(hits []Hit, subject string) {
	terms := words.Query(subject)
	closeness := map[string]int{}
	for _, h := range hits {
		closeness[h.ID] = len(termsIn(h.Text, terms))
		if h.Kind == memory.Preference {
			closeness[h.ID]++
		}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return closeness[b.ID] - closeness[a.ID] })
}

// cameUpOnce recognises what was found in a single session, and that the user has not made their own.
func cameUpOnce(h Hit) bool {
	byRule := h.Source == memory.ByRule && (h.AskedBefore() || h.Kind == memory.Pitfall)
	byModel := h.Source == memory.ByModel && h.Kind != memory.Constraint
	return (byRule || byModel) && h.Sessions < 2 && !h.Pinned && !h.Edited
}

// onceElsewhere recognises what came up once, and not about any of these actions.
func onceElsewhere(actions ...string) func(Hit) bool {
	return func(h Hit) bool { return cameUpOnce(h) && !sharesAny(h.Cues.Actions, actions) }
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
	return slices.DeleteFunc(hits, func(h Hit) bool {
		return cameUpOnce(h) && h.Kind != memory.Decision && h.LastSeen.Before(trialBegan) // a decision is made only once
	}), nil
}

// mentioning finds the memories that say how to do any of the actions. A plain fact must name the very program or file.
func (r *request) mentioning(why string, actions []string) ([]Hit, error) {
	var steps, named []store.Cue
	for _, name := range actions {
		if strings.Contains(name, ":") {
			named = append(named, store.ActionCue(name))
		} else {
			steps = append(steps, store.ActionCue(name))
		}
	}
	kinds := []memory.Kind{memory.Preference, memory.Constraint, memory.Decision, memory.Fact, memory.Pitfall}
	hits, err := r.cued(why, named, kinds...)
	if err != nil {
		return nil, err
	}
	bySteps, err := r.cued(why, steps, kinds...)
	for _, h := range bySteps {
		plainFact := h.Kind == memory.Fact && len(h.Cues.Actions) == 0 && h.Source != memory.ByUser
		if !plainFact && !slices.ContainsFunc(hits, func(found Hit) bool { return found.ID == h.ID }) {
			hits = append(hits, h)
		}
	}
	rank.ByStanding(hits, r.Situation)
	return because(why, hits), err
}

// aboutSomethingElse recognises a passing request about one file, which holds for no other,
// and one that was made once about a numbered ticket or branch.
func aboutSomethingElse(h Hit, actions []string) bool {
	if !h.AskedBefore() {
		return false
	}
	if cameUpOnce(h) && strings.ContainsAny(h.Text, "0123456789") && strings.ContainsAny(h.Text, "-#") {
		return true
	}
	files := slices.DeleteFunc(action.OfRule(h.Text), func(name string) bool { return !action.IsFile(name) })
	return len(files) > 0 && !sharesAny(files, actions)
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

// namesSubcommand reports whether a text speaks of what a line has its program do: "gc" for git gc, "lint" for mise run lint.
// A program that is given no subcommand is spoken of as a whole.
func namesSubcommand(text string, line shell.Line) bool {
	return slices.ContainsFunc(line.Commands(), func(c shell.Command) bool {
		arguments := slices.DeleteFunc(slices.Clone(c.Words[1:]), func(word string) bool { return word == "run" })
		if len(arguments) == 0 || strings.ContainsAny(arguments[0], "-./") {
			return strings.Contains(text, c.Program)
		}
		return strings.Contains(text, c.Program) && strings.Contains(text, " "+arguments[0])
	})
}
