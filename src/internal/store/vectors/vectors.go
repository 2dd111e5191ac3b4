// Package vectors keeps the embeddings of a table's rows, and finds the rows nearest to a query.
package vectors

import (
	"database/sql"
	"fmt"
	"slices"

	"carryover/src/internal/search/vector"
	"carryover/src/internal/store/sqlite"
)

const (
	// BlockSize is how many consecutive numbers share a row of sketches.
	// A block is derived from its vectors, and is deleted when one of them changes.
	BlockSize = 1024
	// shortlist is how many of the best sketches are compared in full.
	shortlist = 800
)

// An Index is three tables of one database.
type Index struct {
	DB *sqlite.DB
	// Rows is the table whose rows get vectors. Its key is n INTEGER.
	Rows string
	// Vectors is (n INTEGER PRIMARY KEY, vector BLOB), and Sketches is (block INTEGER PRIMARY KEY, sketches BLOB).
	Vectors, Sketches string
}

// Set keeps the vector of row n. An empty one marks a row that is to have none.
func (x Index) Set(n int64, v []float32) error {
	x.DB.Do("REPLACE INTO "+x.Vectors+" VALUES (?, ?)", n, []byte(vector.Pack(v)))
	return x.DB.Run("DELETE FROM "+x.Sketches+" WHERE block = ?", n/BlockSize)
}

// Drop removes the vector of a row that is rewritten or deleted, inside a transaction.
func (x Index) Drop(n int64) {
	x.DB.Do("DELETE FROM "+x.Sketches+" WHERE block = ? AND EXISTS (SELECT 1 FROM "+x.Vectors+" WHERE n = ?)", n/BlockSize, n)
	x.DB.Do("DELETE FROM "+x.Vectors+" WHERE n = ?", n)
}

// Clear removes every vector, inside a transaction.
func (x Index) Clear() {
	x.DB.Do("DELETE FROM " + x.Vectors)
	x.DB.Do("DELETE FROM " + x.Sketches)
}

// Count is the number of rows that have a vector.
func (x Index) Count() (int, error) {
	return sqlite.Value[int](x.DB, "SELECT count(*) FROM "+x.Vectors)
}

// Missing numbers the rows that have no vector, from the number below downwards.
func (x Index) Missing(below int64, limit int) ([]int64, error) {
	query := fmt.Sprintf("SELECT n FROM %s WHERE n < ? AND n NOT IN (SELECT n FROM %s) ORDER BY n DESC LIMIT ?", x.Rows, x.Vectors)
	return sqlite.Column[int64](x.DB, query, below, limit)
}

// Behind reports whether one of the newest rows lacks a vector. It is cheap enough for a hook.
func (x Index) Behind() (bool, error) {
	query := fmt.Sprintf("SELECT 1 FROM (SELECT n FROM %s ORDER BY n DESC LIMIT 32) WHERE n NOT IN (SELECT n FROM %s)", x.Rows, x.Vectors)
	return x.DB.Has(query)
}

// Sketch builds the blocks that are missing. Search is right without them, but slow.
func (x Index) Sketch() error {
	blocks, err := x.unsketched()
	if err != nil {
		return err
	}
	for _, block := range blocks {
		if err := x.DB.Write(func() error { return x.sketchBlock(block) }); err != nil {
			return fmt.Errorf("sketch block %d: %w", block, err)
		}
	}
	return nil
}

func (x Index) sketchBlock(block int64) error {
	members := make([]vector.Packed, BlockSize)
	x.eachInBlock(block, func(n int64, blob []byte) { members[n%BlockSize] = slices.Clone(blob) })
	return x.DB.Run("REPLACE INTO "+x.Sketches+" VALUES (?, ?)", block, []byte(vector.NewSketches(members)))
}

// unsketched lists the blocks that have vectors but no sketches.
func (x Index) unsketched() ([]int64, error) {
	query := fmt.Sprintf(`
		WITH RECURSIVE blocks (b) AS (SELECT 0 UNION ALL SELECT b + 1 FROM blocks WHERE b < (SELECT max(n) FROM %[1]s) / ?1)
		SELECT b FROM blocks WHERE b NOT IN (SELECT block FROM %[2]s)
			AND EXISTS (SELECT 1 FROM %[1]s WHERE n >= b * ?1 AND n < (b + 1) * ?1)`, x.Vectors, x.Sketches)
	return sqlite.Column[int64](x.DB, query, BlockSize)
}

// eachBlob visits the rows of a number and a blob, and keeps its failure. The blob is valid only during the visit.
func (x Index) eachBlob(query string, args []any, visit func(n int64, blob []byte)) {
	x.DB.Keep(x.DB.Each(query, args, func(rows *sql.Rows) error {
		var n int64
		var blob sql.RawBytes
		if err := rows.Scan(&n, &blob); err != nil {
			return err
		}
		visit(n, blob)
		return nil
	}))
}

func (x Index) eachInBlock(block int64, visit func(n int64, blob []byte)) {
	x.eachBlob("SELECT n, vector FROM "+x.Vectors+" WHERE n >= ? AND n < ?", []any{block * BlockSize, (block + 1) * BlockSize}, visit)
}

// Nearest numbers the rows that lie closest to a vector, closest first, with their cosines.
// Only those count for which where, a condition in SQL on the table of rows, holds.
func (x Index) Nearest(to []float32, limit int, where string, args ...any) ([]vector.Match, error) {
	query := vector.NewQuery(to)
	best := vector.NewBest(limit)
	err := x.DB.Read(func() error {
		numbers, err := x.shortlisted(x.roughScores(query), max(shortlist, limit), where, args)
		x.DB.Keep(err)
		listed := "SELECT n, vector FROM " + x.Vectors + " WHERE n IN (SELECT value FROM json_each(?))"
		x.eachBlob(listed, []any{sqlite.Array(numbers)}, func(n int64, blob []byte) { best.Offer(n, query.Cosine(blob)) })
		return x.DB.Err()
	})
	return best.Matches(), err
}

// roughScores scores every vector: by its sketch, or in full while it has none.
func (x Index) roughScores(query vector.Query) []vector.Match {
	last, err := sqlite.Value[int](x.DB, "SELECT coalesce(max(n), 0) FROM "+x.Vectors)
	x.DB.Keep(err)
	const mostAhead = 1 << 20 // the numbers may have gaps
	scores := make([]vector.Match, 0, min(last, mostAhead))
	x.eachBlob("SELECT block, sketches FROM "+x.Sketches, nil, func(block int64, blob []byte) {
		for slot, score := range query.Estimates(blob) {
			scores = append(scores, vector.Match{N: block*BlockSize + int64(slot), Score: score})
		}
	})
	blocks, err := x.unsketched()
	x.DB.Keep(err)
	for _, block := range blocks {
		x.eachInBlock(block, func(n int64, blob []byte) { scores = append(scores, vector.Match{N: n, Score: query.Cosine(blob)}) })
	}
	return scores
}

// shortlisted numbers the best-scored rows that meet the condition. Most conditions let much
// through, so it is tried on the best alone first; one that crowds them out is applied to all.
func (x Index) shortlisted(scores []vector.Match, most int, where string, args []any) ([]int64, error) {
	amongBest := "SELECT n FROM " + x.Rows + " NOT INDEXED WHERE n IN (SELECT value FROM json_each(?)) AND " + where
	numbers, err := sqlite.Column[int64](x.DB, amongBest, append([]any{sqlite.Array(top(scores, most))}, args...)...)
	if err != nil || len(scores) <= most || len(numbers) >= most/4 {
		return numbers, err
	}
	passing, err := x.DB.Numbers("SELECT group_concat(n) FROM "+x.Rows+" WHERE "+where, args...)
	if err != nil {
		return nil, err
	}
	slices.Sort(passing)
	scores = slices.DeleteFunc(scores, func(m vector.Match) bool {
		_, passes := slices.BinarySearch(passing, m.N)
		return !passes
	})
	return top(scores, most), nil
}

func top(scores []vector.Match, limit int) (numbers []int64) {
	best := vector.NewBest(limit)
	for _, m := range scores {
		best.Offer(m.N, m.Score)
	}
	for _, m := range best.Matches() {
		numbers = append(numbers, m.N)
	}
	return numbers
}
