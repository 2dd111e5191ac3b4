// Package spend keeps calls to a model within the daily cap and the provider's limits, and accounts for them.
package spend

import (
	"errors"
	"io/fs"
	"path/filepath"

	"carryover/src/internal/model"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/store/calls"
)

// OpenAccount opens the record of every project's model calls.
func OpenAccount(w *workspace.Workspace, create bool) (*calls.Account, error) {
	return calls.Open(filepath.Join(w.Env.DataDir(), "calls.db"), create, w.Env.Now())
}

// Metered makes a call if the account allows one, and records how it went.
func Metered(w *workspace.Workspace, project, provider string, call func() calls.Outcome) error {
	account, err := OpenAccount(w, true)
	if err != nil {
		return err
	}
	defer account.Close()
	n, err := account.Reserve(w.Env.Now(), project, provider, w.Settings.Summarizer.DailyCalls)
	if err != nil {
		return err
	}
	return account.Finish(n, call())
}

// ModelUse sums the model calls by day, today being the last of the
// days, for this project or for all. Days without calls are left out.
func ModelUse(w *workspace.Workspace, allProjects bool, days int) ([]calls.Day, error) {
	account, err := OpenAccount(w, false)
	if errors.Is(err, fs.ErrNotExist) {
		return []calls.Day{}, nil
	} else if err != nil {
		return nil, err
	}
	defer account.Close()
	project := w.Project.ID
	if allProjects {
		project = ""
	}
	return account.Days(project, calls.Midnight(w.Env.Now()).AddDate(0, 0, 1-days))
}

// OutcomeOf is a call as the account records it.
func OutcomeOf(w *workspace.Workspace, reply model.Reply, err error) (outcome calls.Outcome) {
	outcome.Use = calls.Use{InputTokens: reply.InputTokens, OutputTokens: reply.OutputTokens, CostUSD: reply.CostUSD}
	rest := reply.Rest
	if err != nil {
		outcome.Failure = err.Error()
		rest = max(rest, model.Explain(err).After)
	}
	if rest > 0 {
		outcome.Pause = w.Env.Now().Add(rest)
	}
	return outcome
}

// CallsLeft is how many calls today's cap still allows.
func CallsLeft(w *workspace.Workspace) (int, error) {
	use, err := ModelUse(w, true, 1)
	if len(use) == 0 {
		return w.Settings.Summarizer.DailyCalls, err
	}
	return max(0, w.Settings.Summarizer.DailyCalls-use[0].Calls), err
}
