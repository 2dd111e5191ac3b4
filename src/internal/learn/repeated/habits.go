package repeated

import (
	"cmp"
	"slices"
	"time"

	"carryover/src/internal/action"
	"carryover/src/internal/instruction"
	"carryover/src/internal/memory"
	"carryover/src/internal/words"
)

// request is one occasion on which the user asked for something.
type request struct {
	memory.Observation
	instruction.Instruction
}

// habit is all the requests that share a qualifier.
type habit struct {
	instruction.Qualifier
	requests []request
	// wording is the request that says it best.
	wording request
	// outvoted says that the user has more often asked for the opposite.
	outvoted bool
}

// findHabits groups what was asked by its qualifiers, the commonest first. A
// qualifier that the wording of a commoner one already has makes no habit of its own.
func findHabits(observed []memory.Observation, nouns *nouns, same rewordings) ([]habit, error) {
	requests := map[instruction.Qualifier][]request{}
	for _, o := range observed {
		sentence := instruction.Sentence{Text: o.Text, Later: o.Topic == memory.AskedLater}
		for _, found := range sentence.Instructions() {
			for _, q := range found.Qualifiers {
				requests[q] = append(requests[q], request{o, found})
			}
		}
	}
	joinThoseWithoutAction(requests)
	same.join(requests)
	sessions := map[instruction.Qualifier]int{}
	var habits []habit
	for q, all := range requests {
		own, err := nouns.has(q, all)
		if err != nil {
			return nil, err
		}
		if !own {
			sessions[q] = countSessions(all)
			habits = append(habits, habit{Qualifier: q, requests: all})
		}
	}
	slices.SortFunc(habits, func(a, b habit) int {
		return cmp.Or(sessions[b.Qualifier]-sessions[a.Qualifier], cmp.Compare(a.Action, b.Action), cmp.Compare(a.Term, b.Term))
	})
	var distinct []habit
	said := map[instruction.Qualifier]bool{}
	for _, h := range habits {
		if said[h.Qualifier] || said[instruction.Qualifier{Term: h.Term, Against: h.Against}] {
			continue
		}
		h.wording = bestWording(h, sessions)
		opposite := h.Qualifier
		opposite.Against = !h.Against
		h.outvoted = sessions[opposite] > sessions[h.Qualifier]
		for _, q := range h.wording.Qualifiers {
			said[q] = true
		}
		distinct = append(distinct, h)
	}
	return distinct, nil
}

// joinThoseWithoutAction counts a bare "use pnpm" with the commonest step of work for which that is asked.
func joinThoseWithoutAction(requests map[instruction.Qualifier][]request) {
	commonest := map[instruction.Qualifier]instruction.Qualifier{}
	for q, all := range requests {
		bare := q
		bare.Action = ""
		best, found := commonest[bare]
		if q != bare && words.Distinctive(q.Term) &&
			(!found || cmp.Or(len(all)-len(requests[best]), cmp.Compare(best.Action, q.Action)) > 0) {
			commonest[bare] = q
		}
	}
	for bare, q := range commonest {
		// What is mostly asked for on its own is not about that one step.
		if countSessions(requests[bare]) > 2*countSessions(requests[q]) {
			bare, q = q, bare
		}
		requests[q] = append(requests[q], requests[bare]...)
		delete(requests, bare)
	}
}

// bestWording picks the request that holds most of what is repeated, and least of one day's task.
func bestWording(h habit, sessions map[instruction.Qualifier]int) request {
	const (
		lastingBonus   = 2.0
		momentaryCost  = 1.0
		costPerLetter  = 0.01
		repeatedEnough = 2
	)
	worth := func(r request) float64 {
		score := -costPerLetter * float64(len(r.Instruction.Text))
		for _, q := range r.Qualifiers {
			if q != h.Qualifier && sessions[q] >= repeatedEnough {
				score += 2 * float64(sessions[q]) / float64(sessions[h.Qualifier])
			}
		}
		if len(r.Actions) == 0 && h.Action != "" {
			score -= momentaryCost
		}
		if r.Lasting {
			score += lastingBonus
		}
		if r.Momentary {
			score -= momentaryCost
		}
		return score
	}
	return slices.MaxFunc(h.requests, func(a, b request) int { return cmp.Compare(worth(a), worth(b)) })
}

// actions are the steps of work that most of a habit's requests are about, its own first.
func (h habit) actions() []string {
	if h.Action == "" {
		return nil
	}
	names := []string{h.Action}
	// What is to be done first is due at the step that it comes before.
	switch {
	case h.Term == instruction.First && h.Action == action.Lint:
		names = append(names, action.Commit, action.Push)
	case h.Term == instruction.First && h.Action == action.Test:
		names = append(names, action.Code)
	}
	counts := map[string]int{}
	for _, r := range h.requests {
		for _, name := range r.Actions {
			counts[name]++
			if 2*counts[name] > len(h.requests) && len(h.requests) > 1 && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

func byTime(a, b request) int { return a.At.Compare(b.At) }

func (h habit) lastAsked() time.Time { return slices.MaxFunc(h.requests, byTime).At }

func countSessions(requests []request) int {
	sessions := map[string]bool{}
	for _, r := range requests {
		sessions[r.SessionID] = true
	}
	return len(sessions)
}
