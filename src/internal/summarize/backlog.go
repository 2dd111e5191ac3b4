package summarize

import (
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
		if b.cursor, err = st.Digested(path); err != nil {
			return b, err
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
		last, b.passages = turn.Offset, append(b.passages, unread...)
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
	if barred, err := barred(st, turn); barred || err != nil {
		return nil, err
	}
	for _, p := range turn.Passages {
		if read, err := st.Summarized(p.Key()); err != nil {
			return nil, err
		} else if !read {
			passages = append(passages, p)
		}
	}
	return passages, nil
}

// barred reports whether the user forgot the turn's session or anything that
// the turn taught. It also moves a copied turn to the session that had it first.
func barred(st *store.Store, turn *DigestTurn) (bool, error) {
	owner, _, err := st.Turn(turn.ID)
	if err != nil {
		return false, err
	}
	gone, err := st.SessionForgotten(turn.Session)
	if owner != "" && owner != turn.Session && !gone && err == nil {
		turn.Session = owner
		gone, err = st.SessionForgotten(owner)
	}
	for i := 0; i < len(turn.Sources) && !gone && err == nil; i++ {
		gone, err = st.SourceForgotten(turn.Sources[i])
	}
	return gone, err
}

func anyBarred(st *store.Store, piece Piece) (gone bool, err error) {
	for i := 0; i < len(piece) && !gone && err == nil; i++ {
		if i == 0 || piece[i].Turn != piece[i-1].Turn {
			gone, err = barred(st, piece[i].Turn)
		}
	}
	return gone, err
}

// next takes the next piece worth a call off the backlog. Unless it is final,
// a piece that is not full waits for more.
func (b *backlog) next(budget int, final bool) Piece {
	for {
		piece, full := Cut(b.passages, budget)
		if !full && (!final || !piece.Worthwhile()) {
			return nil
		}
		if b.passages = b.passages[len(piece):]; piece.Worthwhile() {
			return piece
		}
	}
}

func (b *backlog) save(st *store.Store, path string, final bool) error {
	cursor := b.cursor
	if cursor.Final = final; len(b.passages) > 0 {
		cursor.Resume = b.passages[0].Turn.Offset
	}
	return st.SaveDigested(path, cursor)
}
