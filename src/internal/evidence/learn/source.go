package learn

import (
	"fmt"

	"github.com/goccy/go-json"

	"carryover/src/internal/agent"
	"carryover/src/internal/agent/known"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/session"
	"carryover/src/internal/store"
)

// Source is a transcript to read from a position, with the reducer for its events.
type Source struct {
	Reducer *session.Reducer
	adapter agent.Adapter
	path    string
	from    agent.Position
	// earlier are the places in the transcript that were found to hold secrets.
	earlier []session.Place
}

// Reducer makes the steps of a session that started in dir, or in the workspace's own folder if that is empty.
func Reducer(w *workspace.Workspace, dir string) *session.Reducer {
	checkout := w.Project.Checkout
	if dir == checkout.Spelled {
		checkout.Subfolder = ""
	} else if dir != "" && dir != checkout.Folder() {
		checkout = w.Registry.CheckoutAt(w.Project, dir)
	}
	return &session.Reducer{Checkout: checkout, Excluded: w.ExcludedFiles(checkout.Root), Now: w.Env.Now}
}

// NewSource prepares to read the transcript of a session that started in dir. st may be nil if from is the top.
func NewSource(w *workspace.Workspace, st *store.Store, path, dir string, from agent.Position) (Source, error) {
	s := Source{Reducer: Reducer(w, dir), adapter: known.For(path), path: path, from: from}
	s.Reducer.Agent = s.adapter.Name()
	if from.Resume == 0 {
		return s, nil
	}
	places, err := st.Fact(secretsFact(path))
	if err == nil && places != "" {
		err = json.Unmarshal([]byte(places), &s.earlier)
	}
	if err != nil {
		return s, fmt.Errorf("look up where the secrets of %s are: %w", path, err)
	}
	return s, nil
}

// Open opens the transcript, and first tells the reducer of the secrets that
// come before the position. It does not touch the store.
func (s Source) Open() (agent.Transcript, error) {
	transcript, err := s.adapter.Open(s.path, s.from)
	if err != nil {
		return nil, err
	}
	for _, place := range s.earlier {
		if place.From >= transcript.Position().Resume {
			break
		}
		if err := s.collectSecrets(place); err != nil {
			transcript.Close()
			return nil, fmt.Errorf("read an earlier prompt again: %w", err)
		}
	}
	return transcript, nil
}

func (s Source) collectSecrets(place session.Place) error {
	from := s.from
	from.Resume = place.From
	transcript, err := s.adapter.Open(s.path, from)
	if err != nil {
		return err
	}
	defer transcript.Close()
	for e, err := range agent.Events(transcript) {
		if err != nil {
			return err
		}
		s.Reducer.Secrets.Collect(e)
		if e.Offset > place.To && !e.Aside {
			break
		}
	}
	return nil
}

func secretsFact(path string) string { return "secrets in " + memory.NewID(path) }

// SaveSecretPlaces notes where the secrets that have been read so far are, for readings that start after them.
func (s Source) SaveSecretPlaces(st *store.Store) error {
	return saveSecretPlaces(st, s.path, s.Reducer.Secrets.Places)
}

func saveSecretPlaces(st *store.Store, path string, places []session.Place) error {
	if len(places) == 0 {
		return nil
	}
	content, err := json.Marshal(places)
	if err != nil {
		return err
	}
	return st.SetFact(secretsFact(path), string(content))
}
