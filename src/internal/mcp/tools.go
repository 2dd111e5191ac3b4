package mcp

import (
	"errors"
	"fmt"
	"strings"

	"carryover/src/internal/brief"
	"carryover/src/internal/curate"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search"
	"carryover/src/internal/search/words"
)

// Answers stay small: every character is the user's context.
const (
	usualResults = 10
	maxResults   = 50
	maxDetails   = 20
	// turnChars is shared among the turns that one call asks for.
	turnChars = 40_000
)

// bounded is the number that a call asked for, up to most, or usual if it asked for none.
func bounded(asked, usual, most int) int {
	if asked <= 0 {
		return usual
	}
	return min(asked, most)
}

// ids lets a call name one memory or several.
type ids struct {
	ID  string   `json:"id,omitempty"`
	IDs []string `json:"ids,omitempty"`
}

func (in ids) all() ([]string, error) {
	if in.ID != "" {
		return append([]string{in.ID}, in.IDs...), nil
	}
	if len(in.IDs) == 0 {
		return nil, errors.New("give id or ids; search shows them")
	}
	return in.IDs, nil
}

type getInput struct {
	ids
	Project string `json:"project,omitempty"`
}

func get(w *workspace.Workspace, in getInput) (string, error) {
	wanted, err := in.all()
	if err != nil {
		return "", err
	}
	if len(wanted) > maxDetails {
		return "", fmt.Errorf("ask for at most %d memories at a time", maxDetails)
	}
	if in.Project != "" {
		w, err = workspace.Choose(w.Env, in.Project, false)
		if err != nil {
			return "", err
		}
		defer w.Close()
		if err := w.MayReadFromOutside(); err != nil {
			return "", err
		}
	}
	var details []string
	for _, id := range wanted {
		d, err := search.Show(w, id)
		if err != nil {
			return "", err
		}
		d.Text = memory.Clip(d.Text, memory.MaxText)
		d.Injections = nil
		d.ShortenTurns(turnChars / len(wanted))
		details = append(details, d.Describe(w.Env.Now()))
	}
	return brief.Framed(strings.Join(details, "\n")), nil
}

type saveInput struct {
	Text       string   `json:"text"`
	Kind       string   `json:"kind,omitempty"`
	Files      []string `json:"files,omitempty"`
	Global     bool     `json:"global,omitempty"`
	Supersedes string   `json:"supersedes,omitempty"`

	// agent is the client that asks, if it has an adapter.
	agent string
}

func save(w *workspace.Workspace, in saveInput) (string, error) {
	r := curate.Request{Text: in.Text, Source: memory.ByAgent, Agent: in.agent, Files: in.Files, Global: in.Global,
		Supersedes: in.Supersedes}
	if in.Kind != "" {
		kind, err := memory.ParseKind(in.Kind)
		if err != nil {
			return "", err
		}
		r.Kind = kind
	}
	saved, err := curate.Remember(w, r)
	return saved.Receipt(), err
}

type forgetInput struct {
	ids
	Done bool `json:"done,omitempty"`
}

func forget(w *workspace.Workspace, in forgetInput) (string, error) {
	wanted, err := in.all()
	if err != nil {
		return "", err
	}
	if err := w.MayChange(); err != nil {
		return "", err
	}
	if !in.Done {
		n, err := curate.Forget(w, wanted)
		return "Forgot " + words.Count(n, "memory") + ".", err
	}
	for _, id := range wanted {
		if _, err := curate.Correct(w, id, curate.Edit{Status: new(memory.Done)}); err != nil {
			return "", err
		}
	}
	return "Marked " + words.Count(len(wanted), "memory") + " as done.", nil
}
