package summarize

import (
	"errors"
	"fmt"

	"carryover/src/internal/agent"
	"carryover/src/internal/learn"
	"carryover/src/internal/store"
	"carryover/src/internal/workspace"
)

const (
	maxPieceTokens = 6000
	// contextReserve is the part of a model's context that is left for the
	// instructions, the known memories and the answer.
	contextReserve = 3200
	minPieceTokens = 1000
)

func pieceTokens(w *workspace.Workspace) int {
	if w.Settings.Summarizer.Provider == "ollama" {
		return pieceTokensWithin(w.Settings.Ollama.NumCtx)
	}
	return maxPieceTokens
}

// pieceTokensWithin is the size of a piece for a context of that many tokens, which is 0 when not known.
func pieceTokensWithin(context int) int {
	if context <= 0 {
		return maxPieceTokens
	}
	return min(maxPieceTokens, max(context-contextReserve, minPieceTokens))
}

// backlog is what a model has yet to read of one transcript.
type backlog struct {
	passages []Passage
	cursor   store.Digested
}

// readBacklog reads a transcript from the model's cursor. st may be nil.
func readBacklog(w *workspace.Workspace, st *store.Store, path, dir string) (b backlog, err error) {
	if st != nil {
		b.cursor, err = st.Digested(path)
		if err != nil {
			return b, fmt.Errorf("look up how far the model has read: %w", err)
		}
	}
	source, err := learn.NewSource(w, st, path, dir, agent.Position{Resume: b.cursor.Resume, End: b.cursor.Read, Mark: b.cursor.Mark})
	if err != nil {
		return b, err
	}
	r, err := source.Open()
	if err != nil {
		return b, err
	}
	defer r.Close()
	last := r.Position().Resume
	for turn, err := range Digest(source.Reducer, r) {
		if err != nil {
			return b, err
		}
		b.passages = turn.withoutUndone(b.passages)
		unread, err := unread(st, turn)
		if err != nil {
			return b, err
		}
		last = turn.Offset
		b.passages = append(b.passages, unread...)
		turn.Passages = nil
	}
	end := r.Position()
	b.cursor = store.Digested{Resume: last, Read: end.End, Mark: end.Mark}
	return b, nil
}

func unread(st *store.Store, turn *DigestTurn) (passages []Passage, err error) {
	if st == nil {
		return turn.Passages, nil
	}
	err = checkNotForgotten(st, turn)
	if errors.Is(err, errForgotten) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	for _, p := range turn.Passages {
		read, err := st.Summarized(p.Key())
		if err != nil {
			return nil, fmt.Errorf("look up what the model has read: %w", err)
		}
		if !read {
			passages = append(passages, p)
		}
	}
	return passages, nil
}

var errForgotten = errors.New("part of the piece has been forgotten since it was read")

// checkNotForgotten fails with errForgotten if the user forgot the turn's session or anything
// that the turn taught. It also moves a copied turn to the session that had it first.
func checkNotForgotten(st *store.Store, turn *DigestTurn) error {
	owner, _, err := st.Turn(turn.ID)
	if err != nil {
		return fmt.Errorf("look up turn %s: %w", turn.ID, err)
	}
	if err := failIfForgotten(st.SessionForgotten(turn.Session)); err != nil {
		return err
	}
	if owner != "" && owner != turn.Session {
		turn.Session = owner
		if err := failIfForgotten(st.SessionForgotten(owner)); err != nil {
			return err
		}
	}
	for _, source := range turn.Sources {
		if err := failIfForgotten(st.SourceForgotten(source)); err != nil {
			return err
		}
	}
	return nil
}

func failIfForgotten(forgotten bool, err error) error {
	if err != nil {
		return fmt.Errorf("look up what was forgotten: %w", err)
	}
	if forgotten {
		return errForgotten
	}
	return nil
}

func (p Piece) checkNotForgotten(st *store.Store) error {
	for i, passage := range p {
		if i > 0 && passage.Turn == p[i-1].Turn {
			continue
		}
		if err := checkNotForgotten(st, passage.Turn); err != nil {
			return err
		}
	}
	return nil
}

// next takes the next piece worth a call off the backlog. Unless it is final,
// a piece that is not full waits for more.
func (b *backlog) next(budget int, final bool) Piece {
	for {
		piece, full := Cut(b.passages, budget)
		if !full && (!final || !piece.Worthwhile()) {
			return nil
		}
		b.passages = b.passages[len(piece):]
		if piece.Worthwhile() {
			return piece
		}
	}
}

func (b *backlog) save(st *store.Store, path string, final bool) error {
	cursor := b.cursor
	cursor.Final = final
	if len(b.passages) > 0 {
		cursor.Resume = b.passages[0].Turn.Offset
	}
	return st.SaveDigested(path, cursor)
}
