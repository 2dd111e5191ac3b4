// Package spend keeps calls to a model within the daily cap and the provider's limits, and accounts for them.
package spend

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"time"

	"carryover/src/internal/model"
	"carryover/src/internal/project/config"
	"carryover/src/internal/store/calls"
	"carryover/src/internal/vault/graph"
)

// OpenAccount opens the record of every project's model calls.
func OpenAccount(env config.Env, create bool) (*calls.Account, error) {
	return calls.Open(filepath.Join(env.DataDir(), "calls.db"), create, env.Now())
}

// Metered makes a call if the account allows one, and records how it went.
func Metered(env config.Env, dailyCalls int, project, provider string, call func() calls.Outcome) error {
	account, err := OpenAccount(env, true)
	if err != nil {
		return err
	}
	defer account.Close()
	n, err := account.Reserve(env.Now(), project, provider, dailyCalls)
	if err != nil {
		return err
	}
	return account.Finish(n, call())
}

// ModelUse sums the calls of each of the last days, for the project with that id or, with none, for all. Days without calls are left out.
func ModelUse(env config.Env, project string, days int) ([]calls.Day, error) {
	account, err := OpenAccount(env, false)
	if errors.Is(err, fs.ErrNotExist) {
		return []calls.Day{}, nil
	} else if err != nil {
		return nil, err
	}
	defer account.Close()
	return account.Days(project, calls.Midnight(env.Now()).AddDate(0, 0, 1-days))
}

// OutcomeOf is a call that has just ended, as the account records it.
func OutcomeOf(now time.Time, reply model.Reply, err error) (outcome calls.Outcome) {
	outcome.Use = calls.Use{InputTokens: reply.InputTokens, OutputTokens: reply.OutputTokens, CostUSD: reply.CostUSD}
	rest := reply.Rest
	if err != nil {
		outcome.Failure = err.Error()
		rest = max(rest, model.Explain(err).After)
	}
	if rest > 0 {
		outcome.Pause = now.Add(rest)
	}
	return outcome
}

// CallsLeft is how many calls today's cap still allows.
func CallsLeft(env config.Env, dailyCalls int) (int, error) {
	use, err := ModelUse(env, "", 1)
	if len(use) == 0 {
		return dailyCalls, err
	}
	return max(0, dailyCalls-use[0].Calls), err
}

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
