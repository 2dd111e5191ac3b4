package brief

import (
	"errors"
	"slices"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/words"
	"carryover/src/internal/vault"
	"carryover/src/internal/vault/graph"
	"carryover/src/internal/vault/notes"
)

// notesFor finds the notes that bear on a prompt.
func notesFor(w *workspace.Workspace, prompt string) (hits []Hit) {
	keywords := slices.DeleteFunc(words.Terms(memory.Clip(prompt, 1500)), words.Everyday)
	if len(keywords) == 0 {
		return nil
	}
	notes.WithNotes(w, func(index *graph.Index) error {
		found, err := index.Recall(prompt, 3)
		for _, h := range found {
			if len(hits) < 2 && noteBearsOn(h, keywords) {
				hits = append(hits, Hit{Memory: h.Memory, Score: h.Relevance + 0.3, Why: "the note shares words with the prompt"})
			}
		}
		return err
	})
	return hits
}

// noteBearsOn asks for telling words in a note's title or summary: its body is long, and shares words with anything.
func noteBearsOn(h graph.Hit, keywords []string) bool {
	shared := slices.DeleteFunc(words.Terms(h.Memory.Text), func(term string) bool { return !slices.Contains(keywords, term) })
	distinctive := slices.ContainsFunc(shared, words.Distinctive)
	share := float64(len(shared)) / float64(len(keywords))
	switch len(shared) {
	case 0:
		return h.Matched >= 3 && h.Relevance >= 0.8 && 2*h.Matched > len(keywords)
	case 1:
		return distinctive && share >= 0.33 && (h.Relevance >= 0.5 || len(keywords) <= 2)
	}
	return h.Relevance >= 0.25 && (distinctive && share >= 0.25 || share >= 0.6)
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
	updated, err := graph.Update(v, path, notes.IndexOptions(w.Pace))
	if err == nil && updated.Deferred {
		err = w.Later(notes.GraphJob(w))
	}
	if notes.Journals(w) {
		err = errors.Join(err, notes.RecordNote(w.Env, c.Session, path))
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
