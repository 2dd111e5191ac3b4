package session

import (
	"path/filepath"
	"slices"
	"strings"

	"carryover/src/internal/agent"
	"carryover/src/internal/secret"
)

// A session is exposed once the content of an excluded path, or private prose, is in the agent's context. From there on
// anything that the agent writes may tell of that in other words, so only what the user says and what was done is kept.

// noteExposure follows whether the session is exposed, up to and with an event.
func (r *Reducer) noteExposure(e agent.Event, touchesExcluded bool) {
	if !e.Aside {
		r.offset = e.Offset
	}
	if r.exposed {
		return
	}
	// To name a path in a prompt shows none of its content, unless the client attaches the file.
	onlyNamed := e.Kind == agent.Prompt && e.Pasted == "" && !strings.Contains(e.Text, "@")
	private := saidByUser(e.Kind) && secret.HasPrivateProse(e.Text+"\n"+e.Pasted)
	if touchesExcluded && !onlyNamed || private {
		r.expose(Place{From: r.offset, To: r.offset, Exposes: true})
	}
}

func (r *Reducer) expose(place Place) {
	r.exposed = true
	r.Secrets.Places = append(r.Secrets.Places, place)
}

// inheritExposure exposes a session whose plan an exposed one wrote.
func (s Source) inheritExposure(e agent.Event) {
	if e.PlannedIn == "" || slices.Contains(s.heirs, s.Path) {
		return
	}
	planner := Source{Reducer: &Reducer{Checkout: s.Reducer.Checkout, Excluded: s.Reducer.Excluded}, Adapter: s.Adapter}
	planner.Path = filepath.Join(filepath.Dir(s.Path), filepath.Base(e.PlannedIn))
	planner.heirs = slices.Concat(s.heirs, []string{s.Path})
	if exposed, _ := planner.FindExposure(); exposed { // a transcript that cannot be read shows nothing
		s.Reducer.expose(Place{From: e.Offset, To: e.Offset, Exposes: true})
	}
}

func saidByUser(kind agent.Kind) bool { return kind == agent.Prompt || kind == agent.Rejection }

// keepsWhenExposed reports whether a message holds nothing that the agent worded.
func (v Voice) keepsWhenExposed() bool {
	return slices.Contains([]Voice{Typed, Remembered, Sent, Edited}, v)
}

// FindExposure reads the transcript until it is exposed, and reports whether it is.
func (s Source) FindExposure() (bool, error) {
	r, err := s.Open()
	if err != nil {
		return false, err
	}
	defer r.Close()
	for _, step := range r.Steps {
		if step.Exposed {
			return true, nil
		}
	}
	return s.Reducer.exposed, r.Err
}

// Exposed reports whether the session is.
func (s *Session) Exposed() bool { return !s.ExposedAt.IsZero() }
