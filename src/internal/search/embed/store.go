package embed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"carryover/src/internal/memory"
	"carryover/src/internal/model"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/passages"
	"carryover/src/internal/store"
	"carryover/src/internal/store/vectors"
)

// A table is one kind of row in a store that gets vectors.
type table struct {
	index vectors.Index
	load  func(numbers []int64) (batch, error)
}

// A batch is the texts of some rows, of which those that no model may see are empty.
type batch struct {
	texts []string
	// keep stores the vector of the i'th, unless its row has changed meanwhile. It runs inside a transaction.
	keep func(i int, vector []float32) error
}

func memories(w *workspace.Workspace, st *store.Store) table {
	return table{index: st.MemoryVectors(), load: func(numbers []int64) (batch, error) {
		rows, err := st.Load(numbers)
		texts := make([]string, len(rows))
		for i, row := range rows {
			if !w.TouchesExcluded(row.Memory) {
				texts[i] = row.Text
			}
		}
		return batch{texts, func(i int, vector []float32) error { return st.SetVector(rows[i], vector) }}, err
	}}
}

// said is the table of passages. Whole replies go only to a model on this machine.
func said(w *workspace.Workspace, st *store.Store) table {
	// A reply shorter than remark, in bytes, mostly announces a tool call.
	const remark = 160
	return table{index: st.PassageVectors(), load: func(numbers []int64) (batch, error) {
		stored, err := st.Passages(slices.Min(numbers), slices.Max(numbers)+1)
		stored = slices.DeleteFunc(stored, func(p store.PassageRow) bool { return !slices.Contains(numbers, p.N) })
		var whole []store.PassageRow
		if err == nil && IsLocal(w) {
			whole, err = passages.Numbered(w, st, numbers)
		}
		texts := make([]string, len(stored))
		for _, p := range whole {
			i := slices.IndexFunc(stored, func(row store.PassageRow) bool { return row.N == p.N })
			if i >= 0 && (len(p.Text) >= remark || p.Role != memory.AgentRole) {
				texts[i] = p.Text
			}
		}
		return batch{texts, func(i int, vector []float32) error { return st.SetPassageVector(stored[i], vector) }}, err
	}}
}

var errOtherDimension = errors.New("the embedding endpoint keeps changing its vectors' dimension; check embeddings.model")

func embedStore(ctx context.Context, w *workspace.Workspace, embedder *model.Embedder, st *store.Store) error {
	space, err := st.Space()
	if err != nil {
		return fmt.Errorf("read which model made the vectors: %w", err)
	}
	if space.Model == embedder.Space() {
		err := fillTables(ctx, w, embedder, st, space)
		if !errors.Is(err, errOtherDimension) { // or else another model now answers to the same name
			return err
		}
	}
	// The old vectors go only once the new model has shown that it works.
	space, err = probe(ctx, embedder)
	if err != nil {
		return err
	}
	if err := st.Write(func(tx *store.Tx) error { return tx.UseSpace(space) }); err != nil {
		return fmt.Errorf("drop the old vectors: %w", err)
	}
	return fillTables(ctx, w, embedder, st, space)
}

func fillTables(ctx context.Context, w *workspace.Workspace, embedder *model.Embedder, st *store.Store, space store.Space) error {
	for _, t := range []table{memories(w, st), said(w, st)} { // the most useful first
		// A block at a time, so that search stays quick while the rest is computed.
		for below := int64(math.MaxInt64); ; {
			numbers, err := t.index.Missing(below, vectors.BlockSize)
			if err != nil {
				return fmt.Errorf("list the %s that lack a vector: %w", t.index.Rows, err)
			}
			for some := range slices.Chunk(numbers, batchSize) {
				if err := t.fill(ctx, embedder, st, space, some); err != nil {
					return err
				}
				if othersWait(w) {
					return cmp.Or(t.index.Sketch(), ErrGaveWay)
				}
			}
			if err := t.index.Sketch(); err != nil {
				return err
			}
			if len(numbers) < vectors.BlockSize {
				break
			}
			below = numbers[len(numbers)-1]
		}
	}
	return nil
}

func (t table) fill(ctx context.Context, embedder *model.Embedder, st *store.Store, space store.Space, numbers []int64) error {
	b, err := t.load(numbers)
	if err != nil {
		return fmt.Errorf("load the %s to embed: %w", t.index.Rows, err)
	}
	computed, err := vectorsOf(ctx, embedder, b.texts)
	if err != nil {
		return err
	}
	return st.Write(func(*store.Tx) error {
		for i, vector := range computed {
			if len(vector) > 0 && len(vector) != space.Dimensions {
				return errOtherDimension
			}
			if err := b.keep(i, vector); err != nil {
				return fmt.Errorf("store a vector: %w", err)
			}
		}
		return nil
	})
}
