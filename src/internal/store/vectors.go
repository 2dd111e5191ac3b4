package store

import (
	"cmp"
	"database/sql"
	"slices"
	"strconv"

	"carryover/src/internal/store/sqlite"
	"carryover/src/internal/vector"
)

// blockSize is how many consecutive memory numbers share a row of sketches.
// A block is derived from its vectors, and is deleted when one of them changes.
const blockSize = 1024

// shortlist is how many of the best sketches are compared in full.
const shortlist = 800

const (
	modelFact      = "vectors.model"
	dimensionsFact = "vectors.dimensions"
)

// Space says which vectors compare with each other.
type Space struct {
	Model      string
	Dimensions int
}

// Space is that of the stored vectors; zero if there are none.
func (s *Store) Space() (space Space, err error) {
	space.Model, err = s.Fact(modelFact)
	if err != nil || space.Model == "" {
		return Space{}, err
	}
	dimensions, err := s.Fact(dimensionsFact)
	if err == nil {
		space.Dimensions, err = strconv.Atoi(dimensions)
	}
	return space, err
}

// UseSpace drops all vectors unless they are in this space.
func (tx *Tx) UseSpace(space Space) error {
	old, err := tx.Space()
	if err != nil || old == space {
		return err
	}
	if err := tx.db.Script("DELETE FROM vectors; DELETE FROM sketches"); err != nil {
		return err
	}
	if err := tx.SetFact(modelFact, space.Model); err != nil {
		return err
	}
	return tx.SetFact(dimensionsFact, strconv.Itoa(space.Dimensions))
}

// Unembedded lists memories that have no vector, from the number below downwards.
func (s *Store) Unembedded(below int64, limit int) ([]Row, error) {
	return s.rows("WHERE n < ? AND n NOT IN (SELECT n FROM vectors) ORDER BY n DESC LIMIT ?", below, limit)
}

// Embedded counts the memories that have a vector.
func (s *Store) Embedded() (n int, err error) {
	_, err = s.db.Get("SELECT count(*) FROM vectors", nil, &n)
	return n, err
}

// SetVector keeps a memory's vector, unless the memory was changed or
// forgotten while the vector was computed.
func (s *Store) SetVector(r Row, v []float32) error {
	added, err := s.db.Exec("INSERT OR REPLACE INTO vectors SELECT n, ? FROM memories WHERE n = ? AND id = ? AND text = ?",
		[]byte(vector.Pack(v)), r.N, r.ID, r.Text)
	if added > 0 {
		_, err = s.db.Exec(dropSketches, r.N/blockSize)
	}
	return err
}

const dropSketches = "DELETE FROM sketches WHERE block = ?"

func (s *Store) dropVector(n int64) error {
	dropped, err := s.db.Exec("DELETE FROM vectors WHERE n = ?", n)
	if dropped > 0 {
		_, err = s.db.Exec(dropSketches, n/blockSize)
	}
	return err
}

// unsketched lists the blocks that have vectors but no sketches.
func (s *Store) unsketched() ([]int64, error) {
	return sqlite.Column[int64](s.db, `WITH RECURSIVE blocks (b) AS
			 (SELECT 0 UNION ALL SELECT b + 1 FROM blocks WHERE b < (SELECT max(n) FROM vectors) / ?1)
		SELECT b FROM blocks WHERE b NOT IN (SELECT block FROM sketches)
			AND EXISTS (SELECT 1 FROM vectors WHERE n >= b * ?1 AND n < (b + 1) * ?1)`, blockSize)
}

// eachBlob visits the rows of a number and a blob. The blob is valid only during the visit.
func (s *Store) eachBlob(query string, args []any, visit func(n int64, blob []byte)) error {
	return s.db.Each(query, args, func(rows *sql.Rows) error {
		var n int64
		var blob sql.RawBytes
		err := rows.Scan(&n, &blob)
		if err == nil {
			visit(n, blob)
		}
		return err
	})
}

func (s *Store) eachInBlock(block int64, visit func(n int64, blob []byte)) error {
	return s.eachBlob("SELECT n, vector FROM vectors WHERE n >= ?1 * ?2 AND n < (?1 + 1) * ?2", []any{block, blockSize}, visit)
}

// Sketch builds the blocks that are missing. Search is right without them, but slow.
func (s *Store) Sketch() error {
	blocks, err := s.unsketched()
	for _, block := range blocks {
		if err != nil {
			break
		}
		err = s.db.Write(func() error {
			members := make([]vector.Packed, blockSize)
			err := s.eachInBlock(block, func(n int64, blob []byte) { members[n%blockSize] = slices.Clone(blob) })
			if err == nil {
				_, err = s.db.Exec("INSERT OR REPLACE INTO sketches VALUES (?, ?)", block, []byte(vector.NewSketches(members)))
			}
			return err
		})
	}
	return err
}

// Nearest numbers the memories that pass the filter and lie closest to a
// vector of the store's Space, closest first, with their cosines.
func (s *Store) Nearest(to []float32, f Filter, limit int) (nearest []vector.Match, err error) {
	query := vector.NewQuery(to)
	err = s.Read(func() error {
		scores, err := s.roughScores(query)
		if err != nil {
			return err
		}
		ns, err := s.shortlisted(scores, f, max(shortlist, limit))
		if err != nil {
			return err
		}
		best := vector.NewBest(limit)
		err = s.eachBlob("SELECT n, vector FROM vectors WHERE n IN (SELECT value FROM json_each(?))", []any{sqlite.Array(ns)},
			func(n int64, blob []byte) { best.Offer(n, query.Cosine(blob)) })
		nearest = best.Matches()
		return err
	})
	return nearest, err
}

// roughScores scores every vector: by its sketch, or in full while it has none.
func (s *Store) roughScores(query vector.Query) ([]vector.Match, error) {
	span, err := s.Span()
	if err != nil {
		return nil, err
	}
	scores := make([]vector.Match, 0, span)
	err = s.eachBlob("SELECT block, sketches FROM sketches", nil, func(block int64, blob []byte) {
		for slot, score := range query.Estimates(blob) {
			scores = append(scores, vector.Match{N: block*blockSize + int64(slot), Score: score})
		}
	})
	blocks, failed := s.unsketched()
	for _, block := range blocks {
		err = cmp.Or(err, s.eachInBlock(block, func(n int64, blob []byte) {
			scores = append(scores, vector.Match{N: n, Score: query.Cosine(blob)})
		}))
	}
	return scores, cmp.Or(err, failed)
}

// shortlisted numbers the best-scored memories that pass the filter. Most
// filters pass much, so it is tried on the best alone first; one that crowds
// them out is applied to all.
func (s *Store) shortlisted(scores []vector.Match, f Filter, most int) ([]int64, error) {
	top := func(scores []vector.Match, limit int) (ns []int64) {
		best := vector.NewBest(limit)
		for _, m := range scores {
			best.Offer(m.N, m.Score)
		}
		for _, m := range best.Matches() {
			ns = append(ns, m.N)
		}
		return ns
	}
	where, args := f.where()
	ns, err := s.numbers("SELECT n FROM memories NOT INDEXED WHERE n IN (SELECT value FROM json_each(?)) AND "+where,
		append([]any{sqlite.Array(top(scores, most))}, args...)...)
	if err != nil || len(scores) <= most || len(ns) >= most*3/4 {
		return ns, err
	}
	passing, err := s.numbers("SELECT n FROM memories WHERE "+where, args...)
	slices.Sort(passing)
	return top(slices.DeleteFunc(scores, func(m vector.Match) bool {
		_, passes := slices.BinarySearch(passing, m.N)
		return !passes
	}), most), err
}

// VectorsBehind reports cheaply whether one of the newest memories lacks a
// vector of the given model.
func (s *Store) VectorsBehind(model string) (bool, error) {
	space, err := s.Space()
	if err != nil {
		return false, err
	}
	return s.db.Get("SELECT 1 FROM (SELECT n FROM memories ORDER BY n DESC LIMIT 32) WHERE ? OR n NOT IN (SELECT n FROM vectors)",
		[]any{space.Model != model}, new(int))
}
