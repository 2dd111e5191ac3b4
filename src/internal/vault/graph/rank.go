package graph

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"carryover/src/internal/search/words"
	"carryover/src/internal/store/notes"
	"carryover/src/internal/vault"
)

// effort bounds a search, whatever the size of the vault.
type effort struct {
	terms    int // of the query that count
	postings int // read for all terms together
	spare    int // notes scored exactly, beyond those asked for
	journals int // among the results
	// everyday is the weight of an everyday word beside any other. In a
	// small vault "other" can be as rare as "client", and says far less.
	everyday float64
}

var (
	quick    = effort{terms: 16, postings: 1500, spare: 10, everyday: 1}
	thorough = effort{terms: 64, postings: 10_000, spare: 30, journals: 3, everyday: 0.15}
)

// maxQuery is how much of a query is read, in bytes.
const maxQuery = 4000

type term struct {
	text  string
	notes int     // how many hold it
	idf   float64 // how much matching it says
}

type terms []term

func parseTerms(query string, limit int) terms {
	var all terms
	for _, text := range words.Query(strings.ToValidUTF8(query[:min(len(query), maxQuery)], "")) {
		all = append(all, term{text: text})
	}
	return first(all, limit)
}

func (t *term) weigh(total int) {
	t.idf = math.Log(1 + (float64(max(total, t.notes)-t.notes)+0.5)/(float64(t.notes)+0.5))
}

// tierIn is how prominent the term is among those of a node, or -1.
func (t term) tierIn(held notes.Terms) int {
	spaced := " " + t.text + " "
	return slices.IndexFunc(held[:], func(tier string) bool { return strings.Contains(tier, spaced) })
}

// fit is how well one node matches a query.
type fit struct {
	score     float64
	relevance float64 // the share of the query's weight that it matches
	matched   int
}

// fit scores a node by the terms that it holds, and by its label.
func (ts terms) fit(held notes.Terms, label string) fit {
	var f fit
	var total float64
	for _, t := range ts {
		total += t.idf
		tier := t.tierIn(held)
		if tier >= 0 {
			f.score += t.idf * tierWeights[tier]
			f.relevance += t.idf
			f.matched++
		}
	}
	if f.matched > 0 {
		f.relevance /= total
		f.score *= (0.5 + f.relevance) * (1 + ts.covers(label)/2)
	}
	return f
}

// covers is the share of a label's terms that the query holds.
func (ts terms) covers(label string) float64 {
	name := words.Query(label)
	held := 0
	for _, t := range ts {
		if slices.Contains(name, t.text) {
			held++
		}
	}
	return float64(held) / float64(max(len(name), 1))
}

type rankedNote struct {
	notes.Entry
	fit
}

type ranking struct {
	terms  terms
	notes  []rankedNote      // best first
	scores map[int64]float64 // rough, of every note met
}

// rank finds the notes that best fit a query. It reads each term's matches,
// most prominent first, up to the effort; then it scores the leaders exactly
// from their own terms.
func (x *Index) rank(query string, limit int, e effort) (ranking, error) {
	r := ranking{terms: parseTerms(query, e.terms), scores: map[int64]float64{}}
	err := x.gather(&r, e)
	if err != nil || len(r.scores) == 0 {
		return r, err
	}
	candidates, err := x.store.EntriesAt(leaders(r.scores, limit+e.spare)...)
	for _, c := range candidates {
		r.notes = append(r.notes, rankedNote{c, r.terms.fit(c.Terms, vault.Title(c.Path))})
	}
	slices.SortFunc(r.notes, func(a, b rankedNote) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.Modified, a.Modified), cmp.Compare(a.Path, b.Path))
	})
	journals := 0
	r.notes = slices.DeleteFunc(r.notes, func(n rankedNote) bool {
		if n.Journal {
			journals++
		}
		return n.Journal && journals > e.journals
	})
	r.notes = first(r.notes, limit)
	return r, err
}

// gather weighs the terms, and gives a rough score to the notes that hold them.
func (x *Index) gather(r *ranking, e effort) error {
	total, err := x.store.Count()
	for i := 0; err == nil && i < len(r.terms); i++ {
		r.terms[i].notes, err = x.store.Commonness(r.terms[i].text)
	}
	if err != nil {
		return err
	}
	// Rare terms go first, and leave what they do not use to the common ones.
	slices.SortStableFunc(r.terms, func(a, b term) int { return a.notes - b.notes })
	hasSubject := slices.ContainsFunc(r.terms, func(t term) bool { return !words.Everyday(t.text) })
	for i := range r.terms {
		t := &r.terms[i]
		postings, err := x.store.Postings(t.text, max(e.postings/(len(r.terms)-i), notes.CommonTerm))
		if err != nil {
			return err
		}
		e.postings -= len(postings)
		t.notes = max(t.notes, len(postings))
		t.weigh(total)
		if hasSubject && words.Everyday(t.text) {
			t.idf *= e.everyday
		}
		for _, p := range postings {
			if p.Tier != inJournal || e.journals > 0 {
				r.scores[p.Row] += t.idf * tierWeights[p.Tier]
			}
		}
	}
	return nil
}

// leaders returns the rows with the highest scores, best first.
func leaders(scores map[int64]float64, limit int) []int64 {
	type entry struct {
		row   int64
		score float64
	}
	order := func(a, b entry) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.row, a.row)) }
	var top []entry
	for row, score := range scores {
		e := (entry{row, score})
		if len(top) < limit || order(e, top[limit-1]) < 0 {
			at, _ := slices.BinarySearchFunc(top, e, order)
			top = slices.Insert(top[:min(len(top), limit-1)], at, e)
		}
	}
	rows := make([]int64, len(top))
	for i, e := range top {
		rows[i] = e.row
	}
	return rows
}
