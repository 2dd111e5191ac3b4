package recall

import (
	"errors"
	"slices"
	"strings"

	"carryover/src/internal/graph"
	"carryover/src/internal/memory"
	"carryover/src/internal/notes"
	"carryover/src/internal/vault"
	"carryover/src/internal/words"
	"carryover/src/internal/workspace"
)

// withNoteHits adds the vault's matches to a search's.
func withNoteHits(w *workspace.Workspace, hits []Hit, q Query) []Hit {
	f := q.Filter
	if len(f.Kinds) > 0 && !slices.Contains(f.Kinds, memory.Note) || f.Session != "" || f.Status != "" && f.Status != memory.Active {
		return hits
	}
	notes.WithNotes(w, func(x *graph.Index) error {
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
			hits = append(hits, Hit{Memory: h.Memory, Score: ceiling})
		}
		return err
	})
	Rank(hits)
	return hits[:min(len(hits), q.Limit)]
}

// notesFor finds the notes that bear on a prompt. A note's body is long and
// shares words with anything, so its title or summary must share one too.
func notesFor(w *workspace.Workspace, prompt string) (hits []Hit) {
	notes.WithNotes(w, func(x *graph.Index) error {
		telling := slices.DeleteFunc(words.Terms(memory.Clip(prompt, 1500)), words.Everyday)
		if len(telling) == 0 {
			return nil
		}
		found, err := x.Recall(prompt, 3)
		for _, h := range found {
			shared := len(slices.DeleteFunc(words.Terms(h.Memory.Text), func(term string) bool { return !slices.Contains(telling, term) }))
			if len(hits) < 2 && (shared >= 2 && h.Relevance >= 0.25 || shared == 1 && (h.Relevance >= 0.5 || len(telling) <= 2) || h.Matched >= 3 && h.Relevance >= 0.8) {
				hits = append(hits, Hit{Memory: h.Memory, Score: h.Relevance + 0.3, Why: "the note shares words with the prompt"})
			}
		}
		return err
	})
	return hits
}

// NoteWritten indexes a file that Claude has just written, if it is a note in
// the vault, and records it for the journal. The block says what it lacks.
func NoteWritten(w *workspace.Workspace, c Context, file string) (Block, error) {
	v, err := notes.FindVault(w)
	if err != nil {
		return Block{}, nil //nolint:nilerr // a missing vault is silent
	}
	path, inside := v.NotePath(file)
	if !inside {
		return Block{}, nil
	}
	updated, err := graph.Update(v, path, notes.IndexOptions(w))
	if err == nil && updated.Deferred {
		err = w.Later(notes.GraphJob(w))
	}
	if notes.Journals(w) {
		err = errors.Join(err, notes.RecordNote(w, c.Session, path))
	}
	var said []Line
	if updated.Problem != "" {
		said = append(said, Line{Text: "- " + Quote(updated.Problem, 300)})
	}
	if len(updated.Lacks) > 0 && !vault.IsJournal(path) {
		said = append(said, Line{Text: "- Its frontmatter lacks " + strings.Join(updated.Lacks, ", ") + "."})
	}
	return Fit("A note in the vault may not be found again as it is.", []Section{{Title: Quote(path, 300), Lines: said}}, 1000), err
}
