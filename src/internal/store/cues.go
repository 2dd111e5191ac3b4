package store

import (
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/search/words"
	"carryover/src/internal/store/sqlite"
)

// Cue is a key under which memories are filed for a moment. It finds candidates; whether one fits is for the caller to check.
type Cue int64

// FileCue calls up the claims tied to a file, or to a folder.
func FileCue(path string) Cue { return Cue(hash("file", strings.TrimSuffix(path, "/"))) }

// PatternCue calls up the entries whose files are patterns, which may fit a file anywhere.
func PatternCue() Cue { return Cue(hash("pattern")) }

// HistoryCue calls up the episodes that touched a file.
func HistoryCue(path string) Cue { return Cue(hash("history", path)) }

// CommandCue calls up the fixes for a command line that fails.
func CommandCue(line string) Cue { return Cue(hash("command", line)) }

// ErrorCue calls up the fixes for an error's signature.
func ErrorCue(signature string) Cue { return Cue(hash("error", signature)) }

// ActionCue calls up the pitfalls of a command's form, as memory.Cues names it.
func ActionCue(name string) Cue { return Cue(hash("action", name)) }

// phraseCue files a phrase under two of its terms, one in each half of the key. A range of keys then finds the phrases
// that have one term, and those that lack the other are passed over without being read.
func phraseCue(phrase string) Cue {
	first, second := words.ReadWording(phrase).Keys()
	return Cue(termKey(first)<<termBits | termKey(second))
}

const termBits = 31

func termKey(term string) int64 { return int64(crc32.ChecksumIEEE([]byte(term)) >> 1) }

// CuedByTerms numbers the newest entries with a phrase or an error that a text with these terms may have.
func (s *Store) CuedByTerms(terms []string, limit int) ([]int64, error) {
	keys := make([]int64, len(terms))
	for i, term := range terms {
		keys[i] = termKey(term)
	}
	const query = `SELECT DISTINCT n FROM json_each(?1) term CROSS JOIN cues
		ON cue >= term.value << ?2 AND cue < (term.value + 1) << ?2
		WHERE cue & ((1 << ?2) - 1) IN (SELECT value FROM json_each(?1)) ORDER BY n DESC LIMIT ?3`
	return s.numbers(query, sqlite.Array(keys), termBits, limit)
}

// AnyCommandCue calls up the entries that wait for some command.
func AnyCommandCue() Cue { return Cue(hash("commands")) }

// AnyErrorCue calls up the entries that wait for some error.
func AnyErrorCue() Cue { return Cue(hash("errors")) }

// BriefingCue calls up the entries with a claim to the briefing.
func BriefingCue(claim memory.Claim) Cue { return Cue(hash("briefing", strconv.Itoa(int(claim)))) }

func cuesOf(m memory.Memory) []Cue {
	var cues []Cue
	for _, file := range m.Files {
		switch {
		case m.Kind == memory.Episode:
			cues = append(cues, HistoryCue(file))
		case m.Kind != memory.Summary && !m.Reports():
			cues = append(cues, FileCue(file))
		}
	}
	if m.Cues.Command != "" {
		cues = append(cues, CommandCue(m.Cues.Command))
	}
	if m.Cues.Error != "" {
		cues = append(cues, ErrorCue(m.Cues.Error))
	}
	for _, name := range m.Cues.Actions {
		cues = append(cues, ActionCue(name))
	}
	return append(cues, entryCues(m)...)
}

// entryCues file only the entries that are in force, so that ended ones never crowd them out.
func entryCues(m memory.Memory) []Cue {
	if !m.Entry() || m.Everywhere().Status != memory.Active {
		return nil
	}
	var cues []Cue
	if m.Claim() != memory.OnCue {
		cues = append(cues, BriefingCue(m.Claim()))
	}
	for _, phrase := range slices.Concat(m.Cues.Words, m.Cues.Errors) {
		cues = append(cues, phraseCue(phrase))
	}
	for _, file := range m.Files {
		if strings.ContainsAny(file, "*?[{") {
			cues = append(cues, PatternCue())
		}
	}
	if len(m.Cues.Commands) > 0 {
		cues = append(cues, AnyCommandCue())
	}
	if len(m.Cues.Errors) > 0 {
		cues = append(cues, AnyErrorCue())
	}
	return cues
}

// Cued numbers the newest memories that a cue calls up, of any status.
func (s *Store) Cued(cue Cue, limit int) ([]int64, error) {
	return s.numbers("SELECT n FROM cues WHERE cue = ? ORDER BY n DESC LIMIT ?", int64(cue), limit)
}

// CuedByAny numbers the newest memories that any of many cues calls up.
func (s *Store) CuedByAny(cues []Cue, limit int) ([]int64, error) {
	const query = "SELECT DISTINCT n FROM cues WHERE cue IN (SELECT value FROM json_each(?)) ORDER BY n DESC LIMIT ?"
	return s.numbers(query, sqlite.Array(cues), limit)
}

// entryKinds is memory.EntryKinds in SQL.
const entryKinds = "('preference', 'fact', 'decision', 'failure', 'pitfall', 'procedure', 'constraint', 'fix')"

// Playbook lists the entries that are in force and the guesses of earlier releases, those that were seen last first.
func (s *Store) Playbook(limit int) ([]Row, error) {
	return s.rows(`INDEXED BY memories_kind WHERE kind IN `+entryKinds+` AND status IN ('active', 'stale')
		AND (source != 'rule' OR kept OR edited OR pinned OR kind IN ('preference', 'constraint', 'decision'))
		ORDER BY seen DESC, id LIMIT ?`, limit)
}

// WithIDs lists the memories that have exactly these ids.
func (s *Store) WithIDs(ids []string) ([]Row, error) {
	return s.rows("WHERE id IN (SELECT value FROM json_each(?))", jsonList(ids))
}
