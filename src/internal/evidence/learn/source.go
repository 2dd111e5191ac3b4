package learn

import (
	"fmt"
	"slices"

	"github.com/goccy/go-json"

	"carryover/src/internal/agent"
	"carryover/src/internal/agent/known"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/session"
	"carryover/src/internal/store"
)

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

// NewSource prepares to read a cursor's transcript from the turn at an offset. st may be nil if that is the top.
func NewSource(w *workspace.Workspace, st *store.Store, c store.Cursor, from int64) (session.Source, error) {
	s := session.Source{Reducer: Reducer(w, c.Dir), Adapter: known.For(c.Path), Path: c.Path}
	s.From = agent.Position{Resume: from, End: c.Read, Mark: c.Mark}
	s.Reducer.Agent = s.Adapter.Name()
	if from == 0 {
		return s, nil
	}
	var err error
	s.SecretPlaces, err = secretPlaces(st, c.Path)
	return s, err
}

func secretPlaces(st *store.Store, path string) (places []session.Place, err error) {
	content, err := st.Fact(secretsFact(path))
	if err == nil && content != "" {
		err = json.Unmarshal([]byte(content), &places)
	}
	if err != nil {
		return nil, fmt.Errorf("look up where the secrets of %s are: %w", path, err)
	}
	return places, nil
}

// Exposed reports whether a transcript was exposed, as far as it has been learned.
func Exposed(st *store.Store, path string) (bool, error) {
	places, err := secretPlaces(st, path)
	return slices.ContainsFunc(places, func(place session.Place) bool { return place.Exposes }), err
}

func secretsFact(path string) string { return "secrets in " + memory.NewID(path) }

// SaveSecretPlaces notes where a transcript's secrets are, for readings that start after them.
func SaveSecretPlaces(st *store.Store, path string, places []session.Place) error {
	if len(places) == 0 {
		return nil
	}
	all, err := secretPlaces(st, path) // another reading may have got further
	if err != nil {
		return err
	}
	for _, place := range places {
		if !slices.Contains(all, place) {
			all = append(all, place)
		}
	}
	content, _ := json.Marshal(all) // they are only numbers
	if err := st.SetFact(secretsFact(path), string(content)); err != nil {
		return fmt.Errorf("note where the secrets are: %w", err)
	}
	return nil
}
