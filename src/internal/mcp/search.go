package mcp

import (
	"cmp"
	"errors"
	"strings"

	"carryover/src/internal/brief"
	"carryover/src/internal/curate"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search"
	"carryover/src/internal/search/passages"
	"carryover/src/internal/vault/notes"
)

type searchInput struct {
	Query       string `json:"query,omitempty"`
	View        string `json:"view,omitempty"`
	Kind        string `json:"kind,omitempty"`
	Limit       int    `json:"limit,omitempty"`
	Since       string `json:"since,omitempty"`
	Until       string `json:"until,omitempty"`
	Branch      string `json:"branch,omitempty"`
	Agent       string `json:"agent,omitempty"`
	File        string `json:"file,omitempty"`
	AllProjects bool   `json:"all_projects,omitempty"`
}

func searchMemory(w *workspace.Workspace, in searchInput) (string, error) {
	filter, err := search.ReadFilter(w, search.FilterWords{
		Kinds: in.Kind, Status: string(memory.Active), Since: in.Since, Until: in.Until, Branch: in.Branch, File: in.File, Agent: in.Agent,
	})
	if err != nil {
		return "", err
	}
	curate.Refresh(w)
	passages.CatchUp(w)
	limit := bounded(in.Limit, usualResults, maxResults)
	var text string
	switch strings.ToLower(strings.TrimSpace(in.View)) {
	case "":
		return findMemories(w, search.Query{Text: in.Query, Filter: filter, Limit: limit, AllProjects: in.AllProjects})
	case "briefing":
		return briefing(w)
	case "sessions":
		text, err = listSessions(w, search.SessionQuery{Filter: filter, Limit: limit, AllProjects: in.AllProjects})
	case "standup":
		text, err = search.Standup(w, search.SessionQuery{Filter: filter, Limit: maxResults, AllProjects: in.AllProjects})
	case "why":
		text, err = explain(w, cmp.Or(in.File, in.Query))
	default:
		err = errors.New("view must be briefing, sessions, standup or why; leave it out to search")
	}
	return brief.Framed(text), err
}

func findMemories(w *workspace.Workspace, q search.Query) (string, error) {
	notes.RefreshNotes(w)
	hits, err := search.Search(w, q)
	if len(hits) == 0 {
		return "No memory matches.", err
	}
	now := w.Env.Now()
	var lines []string
	named := map[string]bool{}
	for _, h := range hits {
		if h.Passage != "" {
			h.Text = memory.Turn{Prompt: h.Turn().Prompt, Outcome: search.Snippet(h.Passage, q.Text, 240)}.String()
			lines = append(lines, brief.Labelled(h, now, 400))
		} else {
			lines = append(lines, brief.Labelled(h, now, 200))
		}
		source := search.Source(h, now.Location())
		if source != "" && h.Kind.History() && !named[h.SessionID] {
			named[h.SessionID] = true
			lines = append(lines, "  session "+source)
		}
	}
	return brief.Framed(strings.Join(lines, "\n")), err
}

// briefing is the pack, for a client that has no hook to be given it by.
func briefing(w *workspace.Workspace) (string, error) {
	block, err := brief.Pack(w, brief.Context{}, brief.PackOptions{})
	return cmp.Or(block.Text, "Nothing is remembered of this project yet."), err
}

func listSessions(w *workspace.Workspace, q search.SessionQuery) (string, error) {
	sessions, err := search.Sessions(w, q)
	var described []string
	for _, s := range sessions {
		described = append(described, s.Describe(w.Env.Now().Location(), q.AllProjects))
	}
	return cmp.Or(strings.Join(described, ""), "No session matches."), err
}

func explain(w *workspace.Workspace, place string) (string, error) {
	explanation, err := search.Why(w, place)
	return explanation.Describe(w.Env.Now()), err
}
