package rank

import (
	"math"
	"strings"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
)

const day = 24 * time.Hour

// Situation is when and where memories are asked for.
type Situation struct {
	// Now is in the user's zone.
	Now time.Time
	// Branch is the one that is checked out.
	Branch string
}

// SituationOf is now, on the branch that is checked out.
func SituationOf(w *workspace.Workspace) Situation {
	return Situation{Now: w.Env.Now(), Branch: w.Project.Branch()}
}

// evidence is all that speaks for one memory.
type evidence struct {
	// relevance is the share of the query's weight that it holds.
	relevance float64
	// shared are the words to name as the reason.
	shared   []string
	strength [signals]float64
}

// observe adds the signals that need no query. newest is the time of the newest
// candidate: recency is counted from there, so that a holiday ages nothing.
func (e *evidence) observe(m memory.Memory, at Situation, newest time.Time) {
	claim := !m.Kind.History() && !m.Reports()
	e.strength[sameBranch] = oneIf(at.Branch != "" && m.Evidence.Branch == at.Branch)
	e.strength[amongLatest] = fade(newest.Sub(m.LastSeen), day)
	e.strength[seenLately] = fade(at.Now.Sub(m.LastSeen), 30*day)
	e.strength[isClaim] = oneIf(claim)
	e.strength[touchedFiles] = oneIf(!claim && len(m.Files) > 0)
	e.strength[repeated] = math.Log2(float64(1+m.Count)) - 1
	e.strength[manySessions] = math.Log2(float64(max(1, m.Sessions)))
	e.strength[fromUser] = oneIf(m.Source == memory.ByUser)
}

// score is the one scorer.
func (e *evidence) score(p purpose) float64 {
	score, bonus := e.relevance, 0.0
	for s, strength := range e.strength {
		effect := weights[s].effects[p]
		score *= 1 + effect.times*strength
		score += effect.base * strength
		bonus += effect.plus * strength
	}
	return score + bonus
}

// why names what the score owes most to.
func (e *evidence) why(p purpose) string {
	var reasons []string
	if len(e.shared) > 0 {
		reasons = append(reasons, "shares the words "+strings.Join(e.shared, ", "))
	} else if e.relevance > 0 {
		reasons = append(reasons, "shares words with what was asked")
	}
	for s, strength := range e.strength {
		if strength > 0.5 && weights[s].why != "" && weights[s].effects[p] != (effect{}) {
			reasons = append(reasons, weights[s].why)
		}
	}
	return strings.Join(reasons, "; ")
}

func (h *Hit) rate(e *evidence, p purpose) {
	h.Score = e.score(p)
	h.Why = e.why(p)
}

// ByStanding sorts memories for which there is no query: what the user saved,
// said often and said lately comes first.
func ByStanding(hits []Hit, at Situation) {
	for i := range hits {
		var e evidence
		e.observe(hits[i].Memory, at, at.Now)
		hits[i].rate(&e, forPack)
	}
	Sort(hits)
}

// fade is 1 for what is new, a half at the given age, and tends to 0.
func fade(age, half time.Duration) float64 {
	return 1 / (1 + max(0, age.Hours())/half.Hours())
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
