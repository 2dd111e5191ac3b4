// Package sample makes up memories, transcripts and notes for benchmarks and
// soak tests. One seed always gives the same data.
package sample

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// The head of the vocabulary is the trade's own, commonest first. The long
// tail stands for a project's names.
const (
	tradeWords = `test file error function user build request type server config value table handler query client response
		page component field route token session cache module schema order service method import message index event log
		database endpoint migration button state job queue account payment invoice parser worker header timeout retry
		branch package script model view form layout upload search filter report email webhook cookie deploy container
		version limit column record stream buffer socket thread lock cursor batch template style theme locale currency
		price customer product cart checkout refund discount address permission role tenant audit metric trace backup
		snapshot fixture mock coverage bundle compiler plugin adapter gateway proxy certificate signature checksum`
	smallWords = "the the the a to to of in in and and is for with that on it when so not from"
	verbs      = "Fix Add Update Refactor Check Rename Simplify Explain Remove Move"

	vocabulary = 50_000
	files      = 2_000
)

// Source is a stream of sample data. Words and files follow Zipf's law, so a
// few occur in a large share of all texts and most are rare.
type Source struct {
	*rand.Rand
	words, files        *rand.Zipf
	trade, small, verbs []string
}

// New starts a stream.
func New(seed uint64) *Source {
	r := rand.New(rand.NewPCG(seed, 1))
	return &Source{
		Rand: r, words: rand.NewZipf(r, 1.1, 4, vocabulary), files: rand.NewZipf(r, 1.2, 8, files),
		trade: strings.Fields(tradeWords), small: strings.Fields(smallWords), verbs: strings.Fields(verbs),
	}
}

// Ranked is the word of that rank; 0 is the commonest.
func (s *Source) Ranked(rank int) string {
	if rank < len(s.trade) {
		return s.trade[rank]
	}
	const consonants, vowels = "bdfgklmnprtvz", "aiou"
	var word []byte
	for ; rank > 0; rank /= len(consonants) * len(vowels) {
		word = append(word, consonants[rank%len(consonants)], vowels[rank/len(consonants)%len(vowels)])
	}
	return string(word) + "x"
}

func (s *Source) pick(choices ...string) string { return choices[s.IntN(len(choices))] }

func (s *Source) between(least, most int) int { return least + s.IntN(most-least+1) }

// Word draws one word.
func (s *Source) Word() string { return s.Ranked(int(s.words.Uint64())) }

// Phrase is so many words, a third of them small ones.
func (s *Source) Phrase(length int) string {
	words := make([]string, length)
	for i := range words {
		words[i] = s.Word()
		if i%3 == 1 {
			words[i] = s.pick(s.small...)
		}
	}
	return strings.Join(words, " ")
}

// File draws a path inside the project.
func (s *Source) File() string {
	n := int(s.files.Uint64())
	return fmt.Sprintf("internal/%s/%s.go", s.Ranked(n%40), s.Ranked(n))
}

// Prompt is something that a user asks for.
func (s *Source) Prompt() string { return s.pick(s.verbs...) + " the " + s.Phrase(s.between(6, 40)) }

func (s *Source) uuid() string {
	return fmt.Sprintf("%08x-%04x-4%03x-a%03x-%012x", s.Uint32(), s.IntN(1<<16), s.IntN(1<<12), s.IntN(1<<12), s.Uint64()>>16)
}

// Title is the name of a vault's note with that number. The lowest are linked to most.
func (s *Source) Title(n int) string { return fmt.Sprintf("%s %s %d", s.Ranked(n%97), s.Ranked(n), n) }

// Note is a vault's note with that number, out of so many: its path and content.
func (s *Source) Note(n, of int) (path, content string) {
	content = fmt.Sprintf("---\nsummary: %s\ntags: [scope/global, type/%s, tool/%s]\nrelated: \"[[%s]]\"\n---\n",
		s.Phrase(14), s.Ranked(s.IntN(8)), s.Word(), s.Title(int(s.files.Uint64())%of))
	for range 5 {
		content += fmt.Sprintf("\n## %s\n\n%s. See [[%s]].\n", s.Phrase(3), s.Phrase(55), s.Title(s.IntN(of)))
	}
	return fmt.Sprintf("area %d/%s.md", n/100, s.Title(n)), content
}
