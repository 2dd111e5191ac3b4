package secret

import (
	"strings"
	"sync"
	"unicode"
)

// A sieve turns away nearly every word by three of its letters, before any table is searched.
type sieve [1 << 15 / 64]uint64

// slot folds case, and lets some other bytes pass for letters; the tables then decide.
func slot(three string) uint { return uint(three[0]&31)<<10 | uint(three[1]&31)<<5 | uint(three[2]&31) }

func (s *sieve) add(three string) { s[slot(three)/64] |= 1 << (slot(three) % 64) }

func (s *sieve) has(three string) bool {
	n := slot(three)
	return s[n/64]&(1<<(n%64)) != 0
}

// sieves hold the starts of tokens, the ends of the words that can announce a secret,
// and the first letters of such words in other scripts.
type sieves struct {
	starts, ends, foreign sieve
	commands              map[string]*command // by name
	endings               [32][]*ending       // by the low bits of their last letter, which ignore its case
}

var (
	fillSieves sync.Once
	allSieves  sieves
)

func theSieves() *sieves {
	fillSieves.Do(allSieves.fill)
	return &allSieves
}

func (s *sieves) fill() {
	for i := range shapes {
		s.starts.addStart(shapes[i].prefix)
	}
	for i, e := range &endings {
		s.addEnd(e.text)
		last := e.text[len(e.text)-1] & 31
		s.endings[last] = append(s.endings[last], &endings[i])
	}
	s.commands = make(map[string]*command, 64)
	for i := range commands {
		for name := range strings.SplitSeq(commands[i].names, " ") {
			s.addEnd(name)
			s.commands[name] = &commands[i]
		}
	}
	for _, l := range foreignLabels {
		start := l.text[firstForeign(l.text):]
		s.foreign.addStart(start)
		if start[0] < 0xe0 { // of the scripts that have capitals
			first, size := runeAt(start, 0)
			s.foreign.addStart(string(unicode.ToUpper(first)) + start[size:])
		}
	}
}

// addEnd adds a word's last three letters. Anything may stand before a word of two.
func (s *sieves) addEnd(w string) {
	if len(w) > 2 {
		s.ends.add(w[len(w)-3:])
		return
	}
	for before := range rune(32) {
		s.ends.add(string(before) + w)
	}
}

// addStart adds a word's first three bytes. Anything may follow a word of two.
func (s *sieve) addStart(start string) {
	if len(start) > 2 {
		s.add(start)
		return
	}
	for after := range rune(32) {
		s.add(start + string(after))
	}
}
