package spend

import (
	"context"
	"errors"
	"fmt"
	"math"

	"carryover/src/internal/model"
	"carryover/src/internal/project/config"
	"carryover/src/internal/store/calls"
	"carryover/src/internal/vault/graph"
)

// Enricher is the model that enriches notes, and the most notes to send it now.
func Enricher(ctx context.Context, env config.Env, s config.Settings) (m graph.Model, limit int, err error) {
	if s.Broken != nil { // they may say that nothing is to be sent, or where
		return m, 0, fmt.Errorf("no note is sent to a model while the settings cannot be read: %w", s.Broken)
	}
	m, err = graph.ChooseModel(ctx, env, s)
	if err != nil || !m.Metered {
		return m, math.MaxInt, err
	}
	m.Provider = accounted{m.Provider, env, s.Summarizer.DailyCalls}
	limit, err = CallsLeft(env, s.Summarizer.DailyCalls)
	return m, limit, err
}

// accounted is a provider whose calls count towards the daily cap.
type accounted struct {
	model.Provider
	env        config.Env
	dailyCalls int
}

func (a accounted) Ask(ctx context.Context, q model.Request) (reply model.Reply, err error) {
	// The vault belongs to no project, so the call is booked to none.
	unaccounted := Metered(a.env, a.dailyCalls, "", a.Name(), func() calls.Outcome {
		reply, err = a.Provider.Ask(ctx, q)
		return OutcomeOf(a.env.Now(), reply, err)
	})
	return reply, errors.Join(err, unaccounted)
}
