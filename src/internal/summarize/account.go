package summarize

import (
	"errors"
	"io/fs"
	"path/filepath"

	"carryover/src/internal/store/calls"
	"carryover/src/internal/workspace"
)

// OpenAccount opens the record of every project's model calls.
func OpenAccount(w *workspace.Workspace, create bool) (*calls.Account, error) {
	return calls.Open(filepath.Join(w.Env.DataDir(), "calls.db"), create, w.Env.Now())
}

// metered makes a call if the account allows one, and records how it went.
func metered(w *workspace.Workspace, project, provider string, call func() calls.Outcome) error {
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

// ModelUse sums the summariser's calls by day, today being the last of the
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
