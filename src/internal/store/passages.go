package store

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/search/words"
	"carryover/src/internal/store/sqlite"
)

// excerptChars is how much of a passage is stored, unless the user has asked for all of it.
const excerptChars = 100

// IndexedTurn says where the passages of an episode's turn are, here and in the transcript.
type IndexedTurn struct {
	// Episode is the number of the turn's memory.
	Episode int64
	// Its passages are numbered from First, up to but not including End.
	First, End int64
	// Path is the transcript.
	Path string
	// From and To are the offsets of its first and its last message.
	From, To int64
	// Sum tells whether the passages have changed.
	Sum int64
}

// PassageRow is a passage with its place in this store.
type PassageRow struct {
	memory.Passage
	N int64
}

// IndexedTurn finds where an episode's passages are.
func (s *Store) IndexedTurn(episode int64) (IndexedTurn, bool, error) {
	return s.indexedTurn("WHERE episode = ?", episode)
}

// TurnOfPassage finds the turn that a passage belongs to.
func (s *Store) TurnOfPassage(n int64) (IndexedTurn, bool, error) {
	return s.indexedTurn("WHERE first <= ? ORDER BY first DESC LIMIT 1", n)
}

// TurnOfMessage is the id of the episode in whose turn a message was said. It is empty if there is none.
func (s *Store) TurnOfMessage(id string) (episode string, err error) {
	const query = `SELECT id FROM memories WHERE kind = 'episode' AND ?1 != '' AND (message_id = ?1 OR n = (
		SELECT episode FROM passage_turns WHERE first <= (SELECT n FROM passages WHERE message_id = ?1) ORDER BY first DESC LIMIT 1))`
	_, err = s.db.Get(query, []any{id}, &episode)
	return episode, err
}

// LastTurnOf finds the last indexed turn of a session.
func (s *Store) LastTurnOf(session string) (IndexedTurn, bool, error) {
	const episodes = "SELECT n FROM memories WHERE session = ? AND kind = 'episode'"
	return s.indexedTurn("WHERE episode IN ("+episodes+") ORDER BY first DESC LIMIT 1", session)
}

func (s *Store) indexedTurn(clauses string, args ...any) (t IndexedTurn, found bool, err error) {
	const query = "SELECT episode, first, first + size, path, from_offset, to_offset, sum FROM passage_turns "
	found, err = s.db.Get(query+clauses, args, &t.Episode, &t.First, &t.End, &t.Path, &t.From, &t.To, &t.Sum)
	return t, found, err
}

// Passages loads those numbered from first up to end.
func (s *Store) Passages(first, end int64) ([]PassageRow, error) {
	const query = "SELECT n, id, message_id, role, text, cut FROM passages WHERE n >= ? AND n < ? ORDER BY n"
	return sqlite.All(s.db, query, []any{first, end}, func(p *PassageRow) []any {
		return []any{&p.N, &p.ID, &p.MessageID, (*string)(&p.Role), &p.Text, &p.Cut}
	})
}

// WasRemoved reports whether a memory with this id is gone, for whatever reason.
func (s *Store) WasRemoved(id string) (bool, error) {
	return s.removed(memory.OfMemory, id) != "" || s.inUse(id), s.db.Err() // all that was said of it may have been taken back
}

// PutPassages indexes a turn's passages, which are whole and clean, in place of those that it had.
// What the user has forgotten stays out. Of each only the start is stored, unless whole is set.
func (tx *Tx) PutPassages(episode Row, turn IndexedTurn, passages []memory.Passage, whole bool) error {
	passages = tx.unforgottenPassages(episode, passages)
	parts := []string{fmt.Sprint(whole)}
	for _, p := range passages {
		parts = append(parts, p.Text)
	}
	turn.Sum = hash(parts...)
	old, known, err := tx.IndexedTurn(episode.N)
	if err != nil {
		return err
	}
	switch {
	case known && old.Path != turn.Path && old.End-old.First >= int64(len(passages)):
		return nil // a resumed session's copy of it
	case known && old.Sum == turn.Sum:
		turn.First = old.First
	default:
		turn.First = tx.replacePassages(episode.N, passages, whole)
		if len(passages) == 0 {
			return tx.db.Err()
		}
	}
	return tx.db.Run("REPLACE INTO passage_turns VALUES (?, ?, ?, ?, ?, ?, ?)",
		turn.First, len(passages), episode.N, turn.From, turn.To, turn.Sum, turn.Path)
}

// replacePassages returns the number of the first.
func (tx *Tx) replacePassages(episode int64, passages []memory.Passage, whole bool) int64 {
	tx.dropPassages(episode)
	first := tx.passageSpan()
	for i, p := range passages {
		n := first + int64(i)
		stored := p.Text
		if !whole {
			stored = memory.Clip(p.Text, excerptChars)
		}
		tx.db.Do("INSERT INTO passage_terms (rowid, text) VALUES (?, ?)", n, tx.stems.Index(p.Text))
		tx.db.Do("INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?)", n, p.ID, p.MessageID, string(p.Role), stored != p.Text, stored)
	}
	return first
}

// unforgottenPassages leaves out the turn, passages and messages that were forgotten, and blanks a session's forgotten words in the rest.
func (s *Store) unforgottenPassages(episode Row, passages []memory.Passage) (kept []memory.Passage) {
	if s.barred(memory.OfMessage, episode.ID) {
		return nil
	}
	corrections := s.corrections(episode.SessionID)
	for _, p := range passages {
		if !s.barred(memory.OfMessage, p.ID, p.MessageID) {
			p.Text = corrections.Blank(p.Text)
			kept = append(kept, p)
		}
	}
	return kept
}

// DropPassages removes the passages of an episode's turn.
func (tx *Tx) DropPassages(episode int64) error {
	tx.dropPassages(episode)
	return tx.db.Err()
}

func (tx *Tx) dropPassages(episode int64) {
	const query = "SELECT n FROM passage_turns CROSS JOIN passages ON n >= first AND n < first + size WHERE episode = ?"
	for _, n := range column[int64](tx.Store, query, episode) {
		tx.deletePassage(n)
	}
	tx.db.Do("DELETE FROM passage_turns WHERE episode = ?", episode)
}

func (tx *Tx) deletePassage(n int64) {
	tx.db.Do("DELETE FROM passages WHERE n = ?", n)
	tx.db.Do("DELETE FROM passage_terms WHERE rowid = ?", n)
	tx.PassageVectors().Drop(n)
}

// ForgetPassages removes for good the passages that have the terms of a statement close together.
// They are found by the index, since their text may be gone. With a turn's id, only that turn's are.
func (tx *Tx) ForgetPassages(statement, turnID string) error {
	terms := words.Terms(statement)
	rare := slices.DeleteFunc(slices.Clone(terms), words.Everyday)
	if len(rare) >= 3 { // everyday words are the ones that another wording may lack
		terms = rare
	}
	if len(terms) == 0 {
		return nil
	}
	for i, term := range terms {
		terms[i] = words.Phrase(term)
	}
	length := len(strings.Fields(words.Index(statement)))
	near := fmt.Sprintf("NEAR(%s, %d)", strings.Join(terms, " "), length+2)
	numbers, err := tx.numbers(`SELECT rowid AS n FROM passage_terms WHERE passage_terms MATCH ?1 AND (?2 = '' OR ?2 =
		(SELECT message_id FROM passage_turns JOIN memories ON memories.n = episode
			WHERE first <= passage_terms.rowid ORDER BY first DESC))`,
		near, turnID)
	for _, n := range numbers {
		tx.bury(memory.OfMessage, value[string](tx.Store, "SELECT id FROM passages WHERE n = ?", n))
		tx.deletePassage(n)
	}
	return cmp.Or(err, tx.db.Err())
}

// mergePassages takes the indexed turns of the database attached as other, for the episodes that have none here.
// The index holds no text, but it does know each term's place, so its rows can be made again from it.
func (tx *Tx) mergePassages() {
	tx.db.Keep(tx.db.Script(fmt.Sprintf(`
		INSERT OR IGNORE INTO main.passage_turns
			SELECT t.first + %[1]d, t.size, ours.n, t.from_offset, t.to_offset, t.sum, t.path FROM other.passage_turns t
			JOIN other.memories theirs ON theirs.n = t.episode JOIN main.memories ours ON ours.id = theirs.id AND ours.source != 'user';
		INSERT INTO main.passages SELECT p.n + %[1]d, id, message_id, role, cut, text FROM main.passage_turns t
			JOIN other.passages p ON p.n >= t.first - %[1]d AND p.n < t.first + t.size - %[1]d WHERE t.first >= %[1]d;
		CREATE VIRTUAL TABLE temp.their_terms USING fts5vocab (other, passage_terms, instance);
		INSERT INTO main.passage_terms (rowid, text) SELECT doc + %[1]d, group_concat(term, ' ' ORDER BY offset)
			FROM their_terms WHERE doc + %[1]d IN (SELECT n FROM main.passages) GROUP BY doc;
		DROP TABLE their_terms`, tx.passageSpan())))
}
