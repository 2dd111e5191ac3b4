package store

import (
	"carryover/src/internal/memory"
	"carryover/src/internal/record"
	"carryover/src/internal/search/words"
)

// From manyRecords on, a union does on a second core the work that needs no database.
const manyRecords = 100

// arrival is a record from elsewhere as admitRecord leaves it.
type arrival struct {
	record.Record
	refused error
}

// lookahead has the terms and gists of the statements that a union is about to show.
type lookahead struct {
	terms map[string]string
	gists map[wording]int64
}

type wording struct {
	kind memory.Kind
	text string
}

// admitAll gives the records in their order. Once the channel is closed, which the caller must wait for, ahead is filled too.
func admitAll(records []record.Record, ahead *lookahead, stems *words.Stems) <-chan arrival {
	arrivals := make(chan arrival, len(records))
	admit := func() {
		for _, r := range records {
			r, refused := admitRecord(r)
			arrivals <- arrival{Record: r, refused: refused}
		}
	}
	if len(records) < manyRecords {
		admit()
		close(arrivals)
		return arrivals
	}
	go func() {
		defer close(arrivals)
		admit()
		ahead.fill(records, stems)
	}()
	return arrivals
}

// fill goes by the texts as they came. One that redaction changes is not found, and is worked out when it is needed.
func (l *lookahead) fill(records []record.Record, stems *words.Stems) {
	l.terms = map[string]string{}
	l.gists = map[wording]int64{}
	for _, r := range records {
		if !r.Whole() || r.Again {
			continue
		}
		text := Searchable(*r.Value)
		l.terms[text] = stems.Index(text)
		l.gists[wording{r.Value.Kind, r.Value.Text}] = gist(*r.Value)
	}
}

func (s *Store) termsOf(text string) string {
	terms, ready := s.ahead.terms[text]
	if !ready {
		return s.stems.Index(text)
	}
	return terms
}

func (s *Store) gistOf(m memory.Memory) int64 {
	hash, ready := s.ahead.gists[wording{m.Kind, m.Text}]
	if !ready {
		return gist(m)
	}
	return hash
}
