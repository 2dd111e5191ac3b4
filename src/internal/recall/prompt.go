package recall

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/store"
	"carryover/src/internal/words"
	"carryover/src/internal/workspace"
)

// Bounds that make a prompt cost the same however large memory grows.
const (
	promptChars = 1500 // of the prompt that are read
	promptTerms = 14   // that are looked up
	perTerm     = 128  // newest memories considered for each
	finalists   = 16   // loaded by their words
)

// Prompt is what the user just typed, redacted.
type Prompt struct {
	Text string
	// Files are the paths that it names, inside the project.
	Files []string
	// Notes are the vault's matches, with the share of the prompt as their score.
	Notes []Hit
	// NoBar offers the best few whether or not they clear the bar.
	NoBar bool
}

// match is a memory weighed against a prompt.
type match struct {
	Hit
	// share is the part of the prompt's weight that the memory holds, and
	// telling are the words in it that are not everyday ones.
	share   float64
	telling []string
	file    string
	// familiar is the part of the prompt's telling words that the project knows at all.
	familiar float64
}

type promptTerm struct {
	text    string
	typed   string // the word as the prompt has it
	telling bool
	weight  float64
	holding float64
	holders [][]int64
}

// promptSections offers the few memories that bear on a prompt, or none.
func promptSections(m Moment, p Prompt) ([]Section, error) {
	if words.Trivial(p.Text) {
		return nil, nil
	}
	matches, err := m.matches(p)
	matches = slices.DeleteFunc(matches, func(c match) bool {
		// What this window heard first-hand is in it already.
		firsthand := m.Session != "" && c.SessionID == m.Session && !c.LastSeen.Before(m.Window.Since)
		return firsthand || c.Kind == memory.Summary || c.narrow
	})
	// Once the prompt is shown to be about known work, the turns likeliest to
	// matter come along, even those that share few words with it.
	onTopic := slices.ContainsFunc(matches, func(c match) bool { return c.Kind == memory.Episode && c.clears() })
	hits := p.Notes
	for _, c := range matches {
		if p.NoBar || c.clears() || onTopic && c.Kind == memory.Episode && len(c.Files) > 0 && c.Score >= followScore {
			hits = append(hits, c.Hit)
		}
	}
	Rank(hits)
	// The cut comes before the ledger is asked, so that a topic that goes on
	// does not draw ever weaker memories.
	hits = hits[:min(len(hits), 5)]
	render := func(h Hit) string {
		if h.Kind != memory.Episode {
			return m.labelled(300)(h)
		}
		if len(h.Files) == 0 {
			return m.labelled(170)(h)
		}
		return "- " + label(h) + " on " + Quote(path.Base(h.Files[0]), 40) + ": " + body(h, 140) + " " + m.tag(h)
	}
	return []Section{{Lines: m.lines(hits, len(hits), render)}}, err
}

// matches weighs a bounded set of candidates: those that hold the prompt's
// words, those tied to its files, and the latest turns.
func (m Moment) matches(p Prompt) ([]match, error) {
	terms, err := m.weigh(memory.Clip(p.Text, promptChars))
	if err != nil {
		return nil, err
	}
	var known, telling float64
	for _, t := range terms {
		if t.telling {
			telling++
			known += min(1, t.holding)
		}
	}
	var matches []match
	for i, shelf := range m.Shelves {
		ns, err := candidates(shelf, i, terms, p.Files)
		if err != nil {
			return nil, err
		}
		hits, err := activeHits(shelf, ns)
		if err != nil {
			return nil, err
		}
		for _, h := range hits {
			c := match{Hit: h, familiar: known / max(telling, 1)}
			c.weigh(i, terms, p.Files)
			matches = append(matches, c)
		}
	}
	m.score(matches)
	return matches, nil
}

// weigh picks the prompt's terms and weighs them so that they add up to 1.
func (m Moment) weigh(prompt string) ([]promptTerm, error) {
	var terms []promptTerm
	for text, typed := range words.Spelled(prompt) {
		terms = append(terms, promptTerm{text: text, typed: typed, telling: !words.Everyday(text)})
	}
	slices.SortStableFunc(terms, func(a, b promptTerm) int { return oneIf(b.telling) - oneIf(a.telling) })
	terms = terms[:min(len(terms), promptTerms)]
	var total float64
	for _, shelf := range m.Shelves {
		span, err := shelf.Span()
		if err != nil {
			return nil, err
		}
		total += float64(span)
		for i := range terms {
			t := &terms[i]
			ns, err := shelf.Holding(perTerm, t.text)
			if err != nil {
				return nil, err
			}
			holding := float64(len(ns))
			if len(ns) == perTerm { // the rest is taken to be as dense as the newest
				holding *= float64(span) / float64(span-ns[perTerm-1]+1)
			}
			t.holders, t.holding = append(t.holders, ns), t.holding+holding
		}
	}
	var sum float64
	for i := range terms {
		t := &terms[i]
		// A small memory says little about which words are rare, so it is padded.
		if t.weight = rarity(max(t.holding, 1), total+50); !t.telling {
			t.weight *= 0.25
		}
		t.telling = t.telling && t.holding < 0.25*(total+50)
		sum += t.weight
	}
	for i := range terms {
		terms[i].weight /= sum
	}
	return terms, nil
}

func candidates(shelf workspace.Store, i int, terms []promptTerm, files []string) ([]int64, error) {
	scores := map[int64]float64{}
	var crowded []promptTerm
	for _, t := range terms {
		for _, n := range t.holders[i] {
			scores[n] += t.weight
		}
		if len(t.holders[i]) == perTerm && t.telling {
			crowded = append(crowded, t)
		}
	}
	ns, err := shelf.Latest(memory.Episode, 6)
	add := func(more []int64, failed error) { ns, err = append(ns, more...), cmp.Or(err, failed) }
	add(best(scores, finalists), nil)
	// An older memory is past the newest few of each common word, but not of two together.
	if slices.SortFunc(crowded, func(a, b promptTerm) int { return cmp.Compare(b.weight, a.weight) }); len(crowded) >= 2 {
		add(shelf.Holding(4, crowded[0].text, crowded[1].text))
	}
	for _, file := range files[:min(len(files), 3)] {
		add(shelf.Cued(store.FileCue(file), 4))
		add(shelf.Cued(store.HistoryCue(file), 3))
	}
	return ns, err
}

func (c *match) weigh(shelf int, terms []promptTerm, files []string) {
	var unsure []promptTerm
	for _, t := range terms {
		holders := t.holders[shelf]
		if slices.Contains(holders, c.n) {
			c.hold(t)
		} else if len(holders) == perTerm && c.n < holders[perTerm-1] {
			unsure = append(unsure, t)
		}
	}
	if len(unsure) > 0 {
		for word := range words.Split(store.Searchable(c.Memory)) {
			if i := slices.IndexFunc(unsure, func(t promptTerm) bool { return words.StemsTo(word, t.text) }); i >= 0 {
				c.hold(unsure[i])
				unsure = slices.Delete(unsure, i, i+1)
			}
		}
	}
	for _, named := range files {
		if slices.ContainsFunc(c.Files, func(file string) bool { return strings.HasSuffix("/"+file, "/"+named) }) {
			c.file = named
		}
	}
}

func (c *match) hold(t promptTerm) {
	if c.share += t.weight; t.telling {
		c.telling = append(c.telling, t.typed)
	}
}

// score adds to the words what else says that a memory matters now. Recency is
// counted from the newest candidate, so a holiday ages nothing.
func (m Moment) score(matches []match) {
	var newest time.Time
	for _, c := range matches {
		if c.LastSeen.After(newest) {
			newest = c.LastSeen
		}
	}
	for i := range matches {
		c := &matches[i]
		var reasons []string
		add := func(applies bool, points float64, reason string) {
			if applies {
				c.Score, reasons = c.Score+points, append(reasons, reason)
			}
		}
		shared := "shares words with the prompt"
		if len(c.telling) > 0 && !c.Global { // the ledger is the project's, and forget could not reach it
			shared = "shares the words " + strings.Join(c.telling, ", ")
		}
		add(c.share > 0, c.share, shared)
		add(c.file != "", 0.5, "the prompt names its file")
		add(m.Branch != "" && c.Evidence.Branch == m.Branch, 0.15, "same branch")
		recent := fade(newest.Sub(c.LastSeen), day)
		c.Score += 0.25 * recent
		add(recent > 0.5, 0, "among the latest")
		if !c.Kind.History() && (c.Source != memory.ByRule || c.Kind != memory.Fact) {
			c.Score += 0.35
		} else if len(c.Files) > 0 {
			c.Score += 0.15
		}
		c.Why = strings.Join(reasons, "; ")
	}
}

// fade is 1 for what is new, a half at the given age, and tends to 0.
func fade(age, half time.Duration) float64 {
	return 1 / (1 + max(0, age.Hours())/half.Hours())
}
