package ops

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"time"

	"carryover/src/internal/model"
	"carryover/src/internal/secret"
	"carryover/src/internal/store/calls"
)

func (w *Workspace) account(create bool) (*calls.Account, error) {
	return calls.Open(filepath.Join(w.Env.DataDir(), "calls.db"), create, w.Env.Now())
}

// metered makes a call if the account allows one, and records how it went.
func (w *Workspace) metered(project, provider string, call func() calls.Outcome) error {
	account, err := w.account(true)
	if err != nil {
		return err
	}
	defer account.Close()
	n, err := account.Reserve(w.Env.Now(), project, provider, w.Settings.Summarizer.DailyCalls)
	if err != nil {
		return err
	}
	return account.Settle(n, call())
}

// ModelUse sums the summariser's calls by day, today being the last of the
// days, for this project or for all. Days without calls are left out.
func (w *Workspace) ModelUse(allProjects bool, days int) ([]calls.Day, error) {
	account, err := w.account(false)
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

// SummarizerStatus says who summarises and what it has cost, over all projects.
type SummarizerStatus struct {
	// Model is empty if there is none, and Off then says why.
	Model       string        `json:"model"`
	Off         string        `json:"off,omitempty"`
	DailyCalls  int           `json:"daily_calls"`
	Today       calls.Day     `json:"today"`
	Month       calls.Day     `json:"last_30_days"`
	LastFailure calls.Failure `json:"last_failure,omitzero"`
}

func (w *Workspace) modelsInto(s *Status) {
	var err error
	if s.Summarizer, err = w.summarizerStatus(); err != nil {
		s.problem("the account of model calls cannot be read: %s.", Explain(err))
	}
	if s.Summarizer.Model != "" && s.Summarizer.Today.Calls >= s.Summarizer.DailyCalls {
		s.problem("today's cap on model calls is reached, and summaries go on tomorrow. To allow more, raise summarizer.daily_calls.")
	}
	s.Embeddings, _ = w.embeddingsStatus() // a store that cannot be read is reported already
	s.Embeddings.Memories = s.Memories
}

// summarizerStatus calls no model, but may ask the Claude Code client who is signed in.
func (w *Workspace) summarizerStatus() (SummarizerStatus, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	s := SummarizerStatus{DailyCalls: w.Settings.Summarizer.DailyCalls}
	if !w.Learns() || !w.Settings.AutoCompress {
		s.Off = "mode, exclude or auto_compress keeps sessions from being read"
	} else if s.DailyCalls == 0 {
		s.Off = "summarizer.daily_calls is 0"
	} else if provider, err := model.Choose(ctx, w.Env, w.Settings); err != nil {
		s.Off = secret.Redact(err.Error())
	} else {
		s.Model = provider.Name()
	}
	account, err := w.account(false)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err != nil {
		return s, err
	}
	defer account.Close()
	midnight := calls.Midnight(w.Env.Now())
	days, err := account.Days("", midnight.AddDate(0, 0, -29))
	for _, day := range days {
		if s.Month.Add(day); day.Date == midnight.Format(time.DateOnly) {
			s.Today = day
		}
	}
	var failed error
	s.LastFailure, failed = account.LastFailure()
	return s, cmp.Or(err, failed)
}

// EmbeddingsStatus says how much of the project semantic search covers.
type EmbeddingsStatus struct {
	Model      string `json:"model"`
	Off        string `json:"off,omitempty"`
	Dimensions int    `json:"dimensions"`
	Embedded   int    `json:"embedded"`
	Memories   int    `json:"memories"`
}

func (w *Workspace) embeddingsStatus() (s EmbeddingsStatus, err error) {
	if embedder, off := model.ChooseEmbedder(w.Env, w.Settings); off != nil {
		s.Off = off.Error()
	} else {
		s.Model = embedder.Name()
	}
	st, err := w.Store()
	if st == nil || s.Model == "" {
		return s, err
	}
	space, err := st.Space()
	if err == nil && space.Model == s.Model {
		s.Dimensions = space.Dimensions
		s.Embedded, err = st.Embedded()
	}
	return s, err
}
