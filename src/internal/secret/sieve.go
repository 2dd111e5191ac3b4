package secret

import (
	"strings"
	"sync"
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

// sieves hold the starts of tokens, and the ends of the words that can announce a secret.
type sieves struct{ starts, ends sieve }

var theSieves = sync.OnceValue(func() *sieves {
	var s sieves
	for i := range shapes {
		s.starts.add(shapes[i].prefix)
	}
	for i := range endings {
		if text := endings[i].text; len(text) > 2 {
			s.ends.add(tail(text))
			continue
		}
		for before := range rune(32) {
			s.ends.add(string(before) + endings[i].text)
		}
	}
	for program := range strings.SplitSeq(shortFlagPrograms, " ") {
		s.ends.add(tail(program))
	}
	return &s
})

func tail(w string) string { return w[len(w)-3:] }
