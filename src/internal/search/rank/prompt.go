package rank

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/words"
	"carryover/src/internal/store"
)

// Bounds that make a prompt cost the same however large memory grows.
const (
	promptChars = 1500 // of the prompt that are read
	promptTerms = 14   // that are looked up
	perTerm     = 128  // newest memories considered for each
	finalists   = 16   // loaded by their words
	runnersUp   = 128  // among which statements are looked for, since turns are long and share more words
	latestTurns = 6    // loaded whatever their words
	promptFiles = 3    // whose memories are loaded
)

const (
	// youngStore is the number of memories below which the rarity of a word is not known.
	youngStore = 15
	// rareShare is the part of all memories that a rare word is in, at most.
	rareShare = 0.04
)

// Prompt is what the user just typed, redacted.
type Prompt struct {
	Text string
	// Files are the paths that it names, inside the project.
	Files []string
	// OfThePast says that earlier turns and other accounts of work are wanted too.
	OfThePast bool
	Situation
}

// Match is a memory weighed against a prompt.
type Match struct {
	Hit
	// Share is the part of the prompt's weight that the memory holds, and
	// Keywords are the words in it that are not everyday ones, as they were typed.
	Share    float64
	Keywords []string
	// NamesFile says that the prompt names one of its files.
	NamesFile bool
	// familiar is the part of the prompt's keywords that the project knows at all.
	familiar float64
	// rare counts the keywords that few other memories hold.
	rare int
	// youngStore says that there are too few memories to tell.
	youngStore bool
}

type promptTerm struct {
	text    string
	typed   string // the word as the prompt has it
	keyword bool
	rare    bool
	weight  float64
	holding float64
	// holders are, for each store, the newest memories that hold it.
	holders [][]int64
}

// Matches weighs a bounded set of active memories against a prompt: those that
// hold its words, those tied to its files, and for a prompt about the past the latest turns.
func Matches(stores []workspace.Store, p Prompt) ([]Match, error) {
	var l lookups
	terms, memories := l.weighPrompt(stores, memory.Clip(p.Text, promptChars))
	var matches []Match
	var newest time.Time
	for i, st := range stores {
		hits, err := LoadActive(st, l.promptCandidates(st, i, terms, p))
		if err := cmp.Or(l.err, err); err != nil {
			return nil, fmt.Errorf("find candidates for the prompt: %w", err)
		}
		for _, h := range hits {
			matches = append(matches, match(h, i, terms, p.Files))
			newest = memory.Later(newest, h.LastSeen)
		}
	}
	for i := range matches {
		m := &matches[i]
		m.youngStore = memories < youngStore
		e := evidence{relevance: m.Share}
		if !m.Global { // the reason goes into the project's ledger, where forgetting a personal memory could not reach it
			e.shared = m.Keywords
		}
		e.observe(m.Memory, p.Situation, newest)
		e.strength[namesFile] = oneIf(m.NamesFile)
		m.rate(&e, forPrompt)
	}
	return matches, nil
}

// weighPrompt picks the prompt's terms, and weighs them so that they add up to 1. It also counts the memories.
func (l *lookups) weighPrompt(stores []workspace.Store, prompt string) (terms []promptTerm, memories int64) {
	for text, typed := range words.Spelled(prompt) {
		terms = append(terms, promptTerm{text: text, typed: typed, keyword: !words.Everyday(text)})
	}
	slices.SortStableFunc(terms, func(a, b promptTerm) int { return cmp.Compare(oneIf(b.keyword), oneIf(a.keyword)) })
	terms = terms[:min(len(terms), promptTerms)]

	// A small memory says little about which words are rare, so it is padded.
	total := 50.0
	for _, st := range stores {
		count, err := st.Span()
		l.keep(err)
		total += float64(count)
		memories += count
		for i := range terms {
			terms[i].addHolders(l.numbers(st.Holding(perTerm, terms[i].text)), count)
		}
	}
	var sum float64
	for i := range terms {
		t := &terms[i]
		t.weight = rarity(max(t.holding, 1), total)
		if !t.keyword {
			t.weight *= everydayInPrompt
		}
		t.keyword = t.keyword && t.holding < total/4
		t.rare = t.keyword && t.holding <= total*rareShare && words.Distinctive(t.text) && (len(t.text) > 3 || t.text[0] <= '9')
		sum += t.weight
	}
	for i := range terms {
		terms[i].weight /= sum
	}
	return terms, memories
}

func (t *promptTerm) addHolders(numbers []int64, memories int64) {
	holding := float64(len(numbers))
	if len(numbers) == perTerm { // the rest is taken to be as dense as the newest
		holding *= float64(memories) / float64(memories-numbers[perTerm-1]+1)
	}
	t.holders = append(t.holders, numbers)
	t.holding += holding
}

func (l *lookups) promptCandidates(st workspace.Store, i int, terms []promptTerm, p Prompt) []int64 {
	scores := map[int64]float64{}
	var common []promptTerm
	for _, t := range terms {
		for _, number := range t.holders[i] {
			scores[number] += t.weight
		}
		if len(t.holders[i]) == perTerm && t.keyword {
			common = append(common, t)
		}
	}
	var found Numbers
	ranked := best(scores, runnersUp)
	found.Add(st.Statements(ranked, finalists))
	if p.OfThePast {
		found.Add(ranked[:min(len(ranked), finalists)], nil)
		found.Add(st.Latest(memory.Episode, latestTurns))
	}
	if len(common) >= 2 {
		// An older memory is past the newest few of each common word, but not of two together.
		slices.SortFunc(common, func(a, b promptTerm) int { return cmp.Compare(b.weight, a.weight) })
		found.Add(st.Holding(4, common[0].text, common[1].text))
	}
	for _, file := range p.Files[:min(len(p.Files), promptFiles)] {
		found.Add(st.Cued(store.FileCue(file), 4))
		if p.OfThePast {
			found.Add(st.Cued(store.HistoryCue(file), 3))
		}
	}
	return l.numbers(found.List, found.Err)
}

// Numbers gathers the results of several lookups, and keeps the first failure.
type Numbers struct {
	List []int64
	Err  error
}

// Add takes the result of one lookup.
func (n *Numbers) Add(numbers []int64, err error) {
	n.List = append(n.List, numbers...)
	n.Err = cmp.Or(n.Err, err)
}

func match(h Hit, storeIndex int, terms []promptTerm, files []string) Match {
	m := Match{Hit: h}
	var keywords, known float64
	// unsure are the terms whose lists of holders end before this memory.
	var unsure []promptTerm
	for _, t := range terms {
		if t.keyword {
			keywords++
			known += min(1, t.holding)
		}
		holders := t.holders[storeIndex]
		if slices.Contains(holders, h.number) {
			m.hold(t)
		} else if len(holders) == perTerm && h.number < holders[perTerm-1] {
			unsure = append(unsure, t)
		}
	}
	m.familiar = known / max(keywords, 1)
	if len(unsure) > 0 {
		m.holdThoseInText(unsure)
	}
	for _, named := range files {
		if slices.ContainsFunc(h.Files, func(file string) bool { return strings.HasSuffix("/"+file, "/"+named) }) {
			m.NamesFile = true
		}
	}
	return m
}

func (m *Match) holdThoseInText(terms []promptTerm) {
	for word := range words.Split(store.Searchable(m.Memory)) {
		i := slices.IndexFunc(terms, func(t promptTerm) bool { return words.StemsTo(word, t.text) })
		if i >= 0 {
			m.hold(terms[i])
			terms = slices.Delete(terms, i, i+1)
		}
	}
}

func (m *Match) hold(t promptTerm) {
	m.Share += t.weight
	if t.keyword {
		m.Keywords = append(m.Keywords, t.typed)
	}
	if t.rare {
		m.rare++
	}
}
