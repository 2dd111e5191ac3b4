package status

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"carryover/src/internal/agent"
	"carryover/src/internal/brief"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search"
	"carryover/src/internal/store"
	"carryover/src/internal/vault"
	"carryover/src/internal/vault/notes"
)

// Activity is what memory did in one session.
type Activity struct {
	Session string `json:"session_id"`
	// Told are its injections, the oldest first. Their details are kept for 30 days.
	Told []Injection `json:"told"`
	// Learned is what it added, and Repeated what it said or proved again. Its turns and its summary are in neither.
	Learned  []memory.Memory `json:"learned"`
	Repeated []memory.Memory `json:"repeated"`
	Cost     Cost            `json:"cost"`
}

// Injection is what Claude was told at one time.
type Injection struct {
	At    time.Time `json:"at"`
	Event string    `json:"event"`
	// Occasion is the event in words.
	Occasion string `json:"occasion"`
	Subagent string `json:"subagent,omitempty"`
	Chars    int    `json:"chars"`
	Tokens   int    `json:"tokens"`
	Items    []Item `json:"items"`
}

// Item is one line of an injection. A memory has the text that was told, and the status that it has now;
// a line that is no memory has only a text.
type Item struct {
	ID     string        `json:"id,omitempty"`
	Kind   memory.Kind   `json:"kind,omitempty"`
	Status memory.Status `json:"status,omitempty"`
	Text   string        `json:"text"`
	Why    string        `json:"why,omitempty"`
}

// Sessions lists the sessions that have any activity, the latest first.
func Sessions(w *workspace.Workspace, limit int) ([]store.ActiveSession, error) {
	stores, err := w.Stores()
	if err != nil {
		return nil, err
	}
	sessions := []store.ActiveSession{}
	for _, st := range stores {
		found, err := st.ActiveSessions(brief.LedgerProject(w, st.Store), limit)
		if err != nil {
			return nil, fmt.Errorf("list the sessions: %w", err)
		}
		for _, session := range found {
			if !slices.ContainsFunc(sessions, func(listed store.ActiveSession) bool { return listed.ID == session.ID }) {
				sessions = append(sessions, session)
			}
		}
	}
	slices.SortStableFunc(sessions, func(a, b store.ActiveSession) int { return b.Last.Compare(a.Last) })
	return sessions[:min(len(sessions), limit)], nil
}

// FindSession completes the beginning of a session's id. An empty one means the latest session, if there is any.
func FindSession(w *workspace.Workspace, typed string) (string, error) {
	const searched = 1000
	sessions, err := Sessions(w, searched)
	if err != nil {
		return "", err
	}
	var fitting []string
	for _, session := range sessions {
		if typed == "" || session.ID == typed {
			return session.ID, nil
		}
		if strings.HasPrefix(session.ID, typed) {
			fitting = append(fitting, session.ID)
		}
	}
	if len(fitting) > 1 {
		return "", fmt.Errorf("several sessions begin with %q, such as %s and %s. Give more of the id", typed, fitting[0], fitting[1])
	}
	if len(fitting) == 1 {
		return fitting[0], nil
	}
	return search.SessionID(w, typed, false)
}

// ReadActivity says what a session was told, what it taught, and what that cost.
func ReadActivity(w *workspace.Workspace, session string) (Activity, error) {
	a := Activity{Session: session, Told: []Injection{}, Learned: []memory.Memory{}, Repeated: []memory.Memory{}}
	stores, err := w.Stores()
	if err != nil || session == "" {
		return a, err
	}
	for _, st := range stores {
		if err := a.addTold(w, st); err != nil {
			return a, fmt.Errorf("read what the session was told: %w", err)
		}
		if err := a.addTaught(st); err != nil {
			return a, fmt.Errorf("read what the session taught: %w", err)
		}
	}
	slices.SortStableFunc(a.Told, func(a, b Injection) int { return a.At.Compare(b.At) })
	return a, nil
}

// Empty reports whether memory did nothing in the session.
func (a Activity) Empty() bool { return len(a.Told)+len(a.Learned)+len(a.Repeated) == 0 }

func (a *Activity) addTold(w *workspace.Workspace, st workspace.Store) error {
	entries, err := st.Entries(brief.LedgerProject(w, st.Store), a.Session)
	if err != nil {
		return err
	}
	for _, e := range entries {
		told := Injection{
			At: e.At, Event: e.Event, Occasion: occasion(e), Subagent: e.Subagent, Chars: e.Chars, Tokens: brief.Tokens(e.Chars),
			Items: []Item{},
		}
		for _, injected := range e.Items() {
			if brief.OnlyAMark(injected) {
				continue
			}
			item, err := itemOf(w, injected)
			if err != nil {
				return err
			}
			if !slices.Contains(told.Items, item) {
				told.Items = append(told.Items, item)
			}
		}
		a.Told = append(a.Told, told)
		a.Cost.add(1, e.Chars)
	}
	return nil
}

func occasion(e store.Entry) string {
	inside := ""
	if e.Subagent != "" {
		inside = ", in a subagent"
	}
	switch agent.Hook(e.Event) {
	case agent.SessionStart:
		return "At the start"
	case agent.SubagentStart:
		return "For a subagent"
	case agent.PromptSubmit:
		return "For a prompt"
	case agent.BeforeTool:
		return "Before a tool ran" + inside
	case agent.AfterTool:
		return "After a tool ran" + inside
	case agent.AfterFailure:
		return "After a tool failed" + inside
	}
	return e.Event
}

func itemOf(w *workspace.Workspace, injected store.Injected) (Item, error) {
	rule, stopped := brief.GuardedRule(injected)
	if stopped {
		injected = store.Injected{ID: rule, Why: "its guard stopped the call"}
	}
	row, st, err := w.Find(injected.ID)
	if errors.Is(err, store.ErrNotFound) {
		note, isNote := notes.NoteByID(w, injected.ID)
		if !isNote {
			return Item{Text: describeKey(injected.ID), Why: injected.Why}, nil
		}
		row.Memory = note
	} else if err != nil {
		return Item{}, err
	}
	if st != nil && injected.Text != "" && injected.Text != store.TextMark(row.Text) {
		history, err := st.View(row.ID)
		if err != nil {
			return Item{}, err
		}
		for _, m := range history.Wordings() {
			if store.TextMark(m.Text) == injected.Text {
				row.Text = m.Text
			}
		}
	}
	return Item{ID: row.ID, Kind: row.Kind, Status: row.Status, Text: memory.Clip(row.Text, memory.MaxPrompt), Why: injected.Why}, nil
}

// describeKey words a line of the ledger that is no memory of this project.
func describeKey(key string) string {
	name, _, _ := strings.Cut(key, " ")
	switch name {
	case "guard":
		return "A guard stopped the call"
	case "lapsed":
		return "A warning that the command can no longer run"
	case "ask":
		return "A request to save a change of mind"
	case "god", "tags":
		return "The vault's best-connected notes and main tags"
	case "vault":
		return "Which skills use the vault"
	case "project":
		return "Where the project's code graph is"
	}
	if vault.IsMarkdown(key) {
		return "Where the journal is"
	}
	return "A memory that this project does not hold (" + key + ")"
}

// addTaught counts as learned what began or became lasting in the session.
// A receipt alone does not show that, since the keeper's are given in whichever session comes next.
func (a *Activity) addTaught(st workspace.Store) error {
	claims, err := st.ClaimsOf(a.Session)
	if err != nil {
		return err
	}
	announced, err := st.Receipts(a.Session)
	if err != nil {
		return err
	}
	isNews := map[string]bool{}
	for _, receipt := range announced {
		isNews[receipt.ID] = true
		claimed := slices.ContainsFunc(claims, func(row store.Row) bool { return row.ID == receipt.ID })
		if !claimed && receipt.SessionID == "" {
			claims = append(claims, receipt.Row)
		}
	}
	for _, row := range claims {
		row.Global = st.Global
		if isNews[row.ID] || row.SessionID == a.Session {
			a.Learned = append(a.Learned, row.Memory)
		} else {
			a.Repeated = append(a.Repeated, row.Memory)
		}
	}
	return nil
}
