package status

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"carryover/src/internal/model"
	"carryover/src/internal/model/spend"
	"carryover/src/internal/playbook"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/secret"
	"carryover/src/internal/store/calls"
)

// SummarizerStatus says who summarises and what it has cost, over all projects.
type SummarizerStatus struct {
	// Model is empty if there is none, and Off then says why.
	Model      string    `json:"model"`
	Off        string    `json:"off,omitempty"`
	DailyCalls int       `json:"daily_calls"`
	Today      calls.Day `json:"today"`
	Month      calls.Day `json:"last_30_days"`
	// Waiting is what the keeper has yet to read in this project.
	Waiting     playbook.Backlog `json:"waiting"`
	LastFailure calls.Failure    `json:"last_failure,omitzero"`
}

func (s *Status) readModels(w *workspace.Workspace) {
	summarizer, err := summarizerStatus(w)
	s.Summarizer = summarizer
	if err != nil {
		s.problem("the account of model calls cannot be read: %s.", workspace.Explain(err))
	}
	if s.Summarizer.Model != "" && s.Summarizer.Today.Calls >= s.Summarizer.DailyCalls {
		s.problem("today's cap on model calls is reached, and learning goes on tomorrow. To allow more, raise summarizer.daily_calls.")
	}
	if w.Own.Store != nil {
		s.Summarizer.Waiting, _ = playbook.ReadBacklog(w.Own.Store)
	}
	s.Embeddings, _ = embeddingsStatus(w) // a store that cannot be read is reported already
	s.Embeddings.Memories = s.Memories
}

// summarizerStatus calls no model, but may ask the Claude Code client who is signed in.
func summarizerStatus(w *workspace.Workspace) (SummarizerStatus, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	s := SummarizerStatus{DailyCalls: w.Settings.Summarizer.DailyCalls}
	switch {
	case !w.Learns() || !w.Settings.AutoCompress:
		s.Off = "mode, exclude or auto_compress keeps sessions from being read"
	case s.DailyCalls == 0:
		s.Off = "summarizer.daily_calls is 0"
	default:
		provider, err := model.Choose(ctx, w.Env, w.Settings)
		if err != nil {
			s.Off = secret.Redact(err.Error())
		} else {
			s.Model = provider.Name()
		}
	}
	account, err := spend.OpenAccount(w.Env, false)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err != nil {
		return s, err
	}
	defer account.Close()
	midnight := calls.Midnight(w.Env.Now())
	days, err := account.Days("", midnight.AddDate(0, 0, -29))
	if err != nil {
		return s, err
	}
	for _, day := range days {
		s.Month.Add(day)
		if day.Date == midnight.Format(time.DateOnly) {
			s.Today = day
		}
	}
	s.LastFailure, err = account.LastFailure()
	return s, err
}

// EmbeddingsStatus says how much of the project semantic search covers.
type EmbeddingsStatus struct {
	Model      string `json:"model"`
	Off        string `json:"off,omitempty"`
	Dimensions int    `json:"dimensions"`
	Embedded   int    `json:"embedded"`
	Memories   int    `json:"memories"`
}

func embeddingsStatus(w *workspace.Workspace) (s EmbeddingsStatus, err error) {
	embedder, off := model.ChooseEmbedder(w.Env, w.Settings)
	if off == nil {
		off = embedder.Check()
	}
	if off != nil {
		s.Off = off.Error()
	} else {
		s.Model = embedder.Name()
	}
	st, err := w.Store()
	if st == nil || s.Model == "" {
		return s, err
	}
	space, err := st.Space()
	if err == nil && space.Model == embedder.Space() {
		s.Dimensions = space.Dimensions
		s.Embedded, err = st.Embedded()
	}
	return s, err
}
