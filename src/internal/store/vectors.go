package store

import (
	"errors"
	"strconv"

	"carryover/src/internal/search/vector"
	"carryover/src/internal/store/vectors"
)

const (
	modelFact      = "vectors.model"
	dimensionsFact = "vectors.dimensions"
)

// MemoryVectors is the index of the memories' vectors.
func (s *Store) MemoryVectors() vectors.Index {
	return vectors.Index{DB: s.db, Rows: "memories", Vectors: "vectors", Sketches: "sketches"}
}

// Space says which vectors compare with each other. Those of memories and of passages share one.
type Space struct {
	Model      string
	Dimensions int
}

// Space is that of the stored vectors; zero if there are none.
func (s *Store) Space() (Space, error) {
	const query = "SELECT value FROM facts WHERE name = ?"
	return Space{Model: value[string](s, query, modelFact), Dimensions: value[int](s, query, dimensionsFact)}, s.db.Err()
}

// UseSpace drops all vectors unless they are in this space.
func (tx *Tx) UseSpace(space Space) error {
	old, err := tx.Space()
	if err != nil || old == space {
		return err
	}
	tx.MemoryVectors().Clear()
	tx.PassageVectors().Clear()
	return errors.Join(tx.SetFact(modelFact, space.Model), tx.SetFact(dimensionsFact, strconv.Itoa(space.Dimensions)))
}

// Embedded counts the memories that have a vector.
func (s *Store) Embedded() (int, error) { return s.MemoryVectors().Count() }

// SetVector keeps a memory's vector, unless the memory was changed or forgotten while the vector was computed.
func (s *Store) SetVector(r Row, v []float32) error {
	same, err := s.db.Has("SELECT 1 FROM memories WHERE n = ? AND id = ? AND text = ?", r.N, r.ID, r.Text)
	if err != nil || !same {
		return err
	}
	return s.MemoryVectors().Set(r.N, v)
}

// Nearest numbers the memories that pass the filter and lie closest to a
// vector of the store's Space, closest first, with their cosines.
func (s *Store) Nearest(to []float32, f Filter, limit int) ([]vector.Match, error) {
	where, args := s.where(f)
	return s.MemoryVectors().Nearest(to, limit, where, args...)
}

// VectorsBehind reports cheaply whether something new lacks a vector of the given model.
func (s *Store) VectorsBehind(model string) (bool, error) {
	if value[string](s, "SELECT value FROM facts WHERE name = ?", modelFact) != model {
		return s.db.Has("SELECT 1 FROM memories LIMIT 1")
	}
	memories, err := s.MemoryVectors().Behind()
	if memories || err != nil {
		return memories, err
	}
	return s.PassageVectors().Behind()
}
