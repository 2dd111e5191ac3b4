package store

import (
	"database/sql"
	"strings"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/secret"
	"carryover/src/internal/store/sqlite"
)

// The events that empty a window. After a reset, the session has said things that the window no longer holds.
const (
	startEvent = "start"
	resetEvent = "reset"
)

// Injected is one line of an injection.
type Injected struct {
	ID, Why string
	// Wording tells one wording of an entry from another. It is empty for any other line.
	Wording string
	// Text is the TextMark of the memory's text, by which that wording is found in its history.
	Text string
	// Cue is the TextMark of the cue that called an entry up, since its words may come to be forgotten.
	Cue string
}

// TextMark tells the wordings of one memory apart, and is too short to give any away.
func TextMark(text string) string { return memory.NewID(text)[:4] }

// Withdrawn is the Wording of a line which says that an entry no longer holds.
const Withdrawn = "-"

// erasedWording stands for that of an entry which has been forgotten.
const erasedWording = "?"

func (i Injected) line() string {
	why := strings.Join(strings.Fields(secret.Redact(i.Why)), " ")
	return i.ID + "\t" + why + "\t" + i.Wording + "\t" + i.Text + "\t" + i.Cue + "\n"
}

func readInjected(line string) (i Injected) {
	i.ID, line, _ = strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
	i.Why, line, _ = strings.Cut(line, "\t")
	i.Wording, line, _ = strings.Cut(line, "\t")
	i.Text, i.Cue, _ = strings.Cut(line, "\t")
	return i
}

// Window is what one context window holds.
type Window struct {
	// Began is when its session started, and Since when it was last compacted or cleared. Either is zero if that is not known.
	Began, Since time.Time
	Held         map[string]bool
	// Entries has the wording in which each entry was told.
	Entries map[string]string
}

func (w *Window) add(item Injected) {
	w.Held[item.ID] = item.Wording != Withdrawn
	if item.Wording == Withdrawn {
		delete(w.Entries, item.ID)
	} else if item.Wording != "" {
		w.Entries[item.ID] = item.Wording
	}
}

// Window reads the ledger of a context: a session, or one of its subagents.
func (s *Store) Window(context string) (Window, error) {
	w := Window{Held: map[string]bool{}, Entries: map[string]string{}}
	const query = "SELECT event, at, items FROM ledger WHERE context = ? ORDER BY n"
	err := s.db.Each(query, []any{secret.Redact(context)}, func(rows *sql.Rows) error {
		var event, items string
		var at time.Time
		err := rows.Scan(&event, instant{&at}, &items)
		switch event {
		case startEvent:
			w = Window{Held: map[string]bool{}, Entries: map[string]string{}, Began: at}
		case resetEvent:
			w = Window{Held: map[string]bool{}, Entries: map[string]string{}, Began: w.Began, Since: at}
		}
		for line := range strings.Lines(items) {
			w.add(readInjected(line))
		}
		return err
	})
	return w, err
}

// ResetWindow records that a context is empty: its session has just started, or was compacted or cleared.
func (s *Store) ResetWindow(context string, at time.Time) error {
	event := startEvent
	if s.has("SELECT 1 FROM sessions WHERE id = ?", secret.Redact(context)) {
		event = resetEvent
	}
	return s.Record("", context, event, at, 0, nil)
}

// Record adds an injection to the ledger. project is empty in a project's own store.
func (s *Store) Record(project, context, event string, at time.Time, chars int, items []Injected) error {
	var lines strings.Builder
	for _, item := range items {
		lines.WriteString(item.line())
	}
	return s.db.Run("INSERT INTO ledger (project, context, event, at, chars, times, items) VALUES (?, ?, ?, ?, ?, ?, ?)",
		project, secret.Redact(context), event, at.UnixNano(), chars, min(chars, 1), lines.String())
}

// Injection says when and why a memory was handed to Claude.
type Injection struct {
	At      time.Time `json:"at"`
	Session string    `json:"session_id"`
	Event   string    `json:"event"`
	Why     string    `json:"why"`
}

// Injections lists a memory's latest injections, newest first.
func (s *Store) Injections(id string, limit int) ([]Injection, error) {
	found, err := sqlite.All(s.db, `SELECT at, context, event, substr(items, instr(char(10) || items, ?1) + length(?1) - 1)
		FROM ledger WHERE instr(char(10) || items, ?1) AND chars > 0 ORDER BY n DESC LIMIT ?2`, []any{"\n" + id + "\t", limit},
		func(i *Injection) []any { return []any{instant{&i.At}, &i.Session, &i.Event, &i.Why} })
	for i := range found {
		found[i].Why, _, _ = strings.Cut(found[i].Why, "\n")
		found[i].Why, _, _ = strings.Cut(found[i].Why, "\t")
	}
	return found, err
}

// ForgetInjections takes memories out of the ledger, whose reasons quote their words.
// The id of an entry stays, so that the windows which hold it can be told that it has gone.
func (tx *Tx) ForgetInjections(ids map[string]bool) error {
	if len(ids) == 0 {
		return nil
	}
	type entry struct {
		n     int64
		items string
	}
	const query = "SELECT n, items FROM ledger WHERE items != ''"
	entries, err := sqlite.All(tx.db, query, nil, func(e *entry) []any { return []any{&e.n, &e.items} })
	for _, e := range entries {
		var kept strings.Builder
		for line := range strings.Lines(e.items) {
			item := readInjected(line)
			switch {
			case !ids[item.ID]:
				kept.WriteString(line)
			case item.Wording == Withdrawn:
				kept.WriteString(Injected{ID: item.ID, Wording: Withdrawn}.line())
			case item.Wording != "":
				kept.WriteString(Injected{ID: item.ID, Wording: erasedWording}.line())
			}
		}
		if kept.String() != e.items {
			tx.db.Do("UPDATE ledger SET items = ? WHERE n = ?", kept.String(), e.n)
		}
	}
	return err
}

// Cost is what was injected in a quarter of an hour, a span that falls within
// one day in every time zone.
type Cost struct {
	At         time.Time
	Chars      int
	Injections int
}

const quarterHour = int64(15 * time.Minute)

// Costs sums what was recorded for a project, oldest first.
func (s *Store) Costs(project string) ([]Cost, error) {
	const query = "SELECT min(at), sum(chars), sum(times) FROM ledger WHERE chars > 0 AND project = ? GROUP BY at / ? ORDER BY 1"
	return sqlite.All(s.db, query, []any{project, quarterHour}, func(c *Cost) []any {
		return []any{instant{&c.At}, &c.Chars, &c.Injections}
	})
}

// PruneLedger folds the entries from before a time into one total for each quarter of an hour.
func (s *Store) PruneLedger(before time.Time) error {
	return s.db.Write(func() error {
		s.db.Do(`INSERT INTO ledger (project, context, event, at, chars, times, items)
			SELECT project, '', 'total', min(at), sum(chars), sum(times), '' FROM ledger
			WHERE at < ? AND event != 'total' GROUP BY project, at / ?`, before.UnixNano(), quarterHour)
		return s.db.Run("DELETE FROM ledger WHERE at < ? AND event != 'total'", before.UnixNano())
	})
}

// CopyWindow gives a context all that another holds, at no cost.
func (s *Store) CopyWindow(from, to string) error {
	return s.db.Run(`INSERT INTO ledger (project, context, event, at, chars, times, items)
		SELECT project, ?, event, at, 0, 0, items FROM ledger WHERE context = ? ORDER BY n`, secret.Redact(to), secret.Redact(from))
}
