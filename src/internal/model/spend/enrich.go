package spend

import (
	"context"
	"errors"
	"fmt"
	"math"

	"carryover/src/internal/model"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store/calls"
	"carryover/src/internal/vault/graph"
)

// Enricher is the model that enriches notes, and the most notes to send it now.
func Enricher(ctx context.Context, w *workspace.Workspace) (m graph.Model, limit int, err error) {
	if w.Settings.Broken != nil { // they may say that nothing is to be sent, or where
		return m, 0, fmt.Errorf("no note is sent to a model while the settings cannot be read: %w", w.Settings.Broken)
	}
	m, err = graph.ChooseModel(ctx, w.Env, w.Settings)
	if err != nil || !m.Metered {
		return m, math.MaxInt, err
	}
	m.Provider = accounted{m.Provider, w}
	limit, err = CallsLeft(w)
	return m, limit, err
}

// accounted is a provider whose calls count towards the daily cap.
type accounted struct {
	model.Provider
	w *workspace.Workspace
}

func (a accounted) Ask(ctx context.Context, q model.Request) (reply model.Reply, err error) {
	// The vault is no project's.
	unaccounted := Metered(a.w, "", a.Name(), func() calls.Outcome {
		reply, err = a.Provider.Ask(ctx, q)
		return OutcomeOf(a.w, reply, err)
	})
	return reply, errors.Join(err, unaccounted)
}
