package ops

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"carryover/src/internal/graph"
	"carryover/src/internal/memory"
	"carryover/src/internal/recall"
	"carryover/src/internal/store"
	"carryover/src/internal/store/sqlite"
	"carryover/src/internal/vault"
	"carryover/src/internal/words"
)

func (w *Workspace) indexOptions() sqlite.Options {
	return sqlite.Options{Wait: w.pace.wait(), ShortLived: w.pace == Hurried}
}

// readIndex runs fn on a vault's index as it stands.
func (w *Workspace) readIndex(v vault.Vault, fn func(*graph.Index) error) error {
	x, err := graph.Open(v, w.indexOptions())
	if err != nil {
		return err
	}
	return errors.Join(fn(x), x.Close())
}

// withNotes runs fn on the vault's index as it stands, if there is one. The
// index is derived, so trouble with it never fails what asked.
func (w *Workspace) withNotes(fn func(*graph.Index) error) {
	v, err := w.Vault()
	if err != nil {
		return
	}
	if err := w.readIndex(v, fn); err != nil && !errors.Is(err, fs.ErrNotExist) {
		w.warn("the vault's notes are left out: %s; `carryover graph build` mends its index", Explain(err))
	}
}

// withNoteHits adds the vault's matches to a search's.
func (w *Workspace) withNoteHits(hits []recall.Hit, q Query) []recall.Hit {
	f := q.Filter
	if len(f.Kinds) > 0 && !slices.Contains(f.Kinds, memory.Note) || f.Session != "" || f.Status != "" && f.Status != memory.Active {
		return hits
	}
	w.withNotes(func(x *graph.Index) error {
		limit := q.Limit
		if f.File != "" || !f.Since.IsZero() || !f.Until.IsZero() {
			limit = 0
		}
		found, err := x.Search(q.Text, limit)
		ceiling := 1.0
		for _, h := range found {
			at := h.Memory.CreatedAt
			if at.Before(f.Since) || !f.Until.IsZero() && !at.Before(f.Until) || !strings.Contains(h.Memory.Files[0]+"/", "/"+strings.TrimPrefix(strings.Trim(f.File, "/")+"/", "/")) {
				continue
			}
			// The index knows best how notes rank among themselves.
			ceiling = min(h.Relevance, ceiling*0.999)
			hits = append(hits, recall.Hit{Memory: h.Memory, Score: ceiling})
		}
		return err
	})
	recall.Rank(hits)
	return hits[:min(len(hits), q.Limit)]
}

// notesFor finds the notes that bear on a prompt. A note's body is long and
// shares words with anything, so its title or summary must share one too.
func (w *Workspace) notesFor(prompt string) (hits []recall.Hit) {
	w.withNotes(func(x *graph.Index) error {
		telling := slices.DeleteFunc(words.Terms(memory.Clip(prompt, 1500)), words.Everyday)
		if len(telling) == 0 {
			return nil
		}
		found, err := x.Recall(prompt, 3)
		for _, h := range found {
			shared := len(slices.DeleteFunc(words.Terms(h.Memory.Text), func(term string) bool { return !slices.Contains(telling, term) }))
			if len(hits) < 2 && (shared >= 2 && h.Relevance >= 0.25 || shared == 1 && (h.Relevance >= 0.5 || len(telling) <= 2) || h.Matched >= 3 && h.Relevance >= 0.8) {
				hits = append(hits, recall.Hit{Memory: h.Memory, Score: h.Relevance + 0.3, Why: "the note shares words with the prompt"})
			}
		}
		return err
	})
	return hits
}

// noteByID finds a vault note by its id.
func (w *Workspace) noteByID(id string) (m memory.Memory, found bool) {
	if strings.HasPrefix(id, graph.NoteIDPrefix) {
		w.withNotes(func(x *graph.Index) (err error) {
			m, err = x.Note(id)
			found = err == nil
			return err
		})
	}
	return m, found
}

// notAMemory explains an id that no store has, if it is a note's.
func (w *Workspace) notAMemory(id string) error {
	if note, found := w.noteByID(id); found {
		return fmt.Errorf("%w: %s is a note in the vault; edit or delete its file, %s", store.ErrRefused, id, note.Files[0])
	}
	return nil
}

// RefreshNotes brings the vault's index up to date before a search, if it is due.
func (w *Workspace) RefreshNotes() {
	if v, err := w.Vault(); err == nil && graph.Brief(v, w.Env.Now()).RefreshDue {
		if err := w.buildGraph(context.Background()); err != nil {
			w.warn("the vault's notes may be out of date: %s", Explain(err))
		}
	}
}

// buildGraph refreshes the graph, unless another process is doing so.
func (w *Workspace) buildGraph(ctx context.Context) error {
	v, err := w.Vault()
	if err == nil {
		opts := w.buildOptions()
		opts.Leave = true
		_, err = graph.Build(ctx, v, opts)
	}
	if errors.Is(err, ErrNoVault) || errors.Is(err, graph.ErrBuilding) {
		return nil
	}
	return err
}

// NoteWritten indexes a file that Claude has just written, if it is a note in
// the vault, and records it for the journal. The block says what it lacks.
func (w *Workspace) NoteWritten(c Context, file string) (recall.Block, error) {
	v, err := w.Vault()
	if err != nil {
		return recall.Block{}, nil //nolint:nilerr // a missing vault is silent
	}
	path, inside := v.NotePath(file)
	if !inside {
		return recall.Block{}, nil
	}
	updated, err := graph.Update(v, path, w.indexOptions())
	if err == nil && updated.Deferred {
		err = w.Later(w.graphJob())
	}
	if w.journals() {
		err = errors.Join(err, w.recordNote(c.Session, path))
	}
	var said []recall.Line
	if updated.Problem != "" {
		said = append(said, recall.Line{Text: "- " + recall.Quote(updated.Problem, 300)})
	}
	if len(updated.Lacks) > 0 && !vault.IsJournal(path) {
		said = append(said, recall.Line{Text: "- Its frontmatter lacks " + strings.Join(updated.Lacks, ", ") + "."})
	}
	return recall.Fit("A note in the vault may not be found again as it is.", []recall.Section{{Title: recall.Quote(path, 300), Lines: said}}, 1000), err
}
