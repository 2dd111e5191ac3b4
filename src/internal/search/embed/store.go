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
	load  func(numbers []int64) ([]text, error)
}

// A text waits for its vector.
type text struct {
	// content is empty for one that no model may see.
	content string
	// keep stores the vector, unless the row has changed meanwhile. It runs inside a transaction.
	keep func(vector []float32) error
}

func memories(w *workspace.Workspace, st *store.Store) table {
	return table{index: st.MemoryVectors(), load: func(numbers []int64) ([]text, error) {
		rows, err := st.Load(numbers)
		texts := make([]text, len(rows))
		for i, row := range rows {
			texts[i].keep = func(vector []float32) error { return st.SetVector(row, vector) }
			if !w.TouchesExcluded(row.Memory) {
				texts[i].content = row.Text
			}
		}
		return texts, err
	}}
}

// said is the table of passages. Whole replies go only to a model on this machine.
func said(w *workspace.Workspace, st *store.Store) table {
	// A reply shorter than remark, in bytes, mostly announces a tool call.
	const remark = 160
	return table{index: st.PassageVectors(), load: func(numbers []int64) ([]text, error) {
		contents := map[int64]string{}
		stored, err := st.Passages(slices.Min(numbers), slices.Max(numbers)+1)
		if err != nil {
			return nil, err
		}
		if IsLocal(w) {
			rows, err := passages.Numbered(w, st, numbers)
			if err != nil {
				return nil, err
			}
			for _, row := range rows {
				if len(row.Text) >= remark || row.Role != memory.AgentRole {
					contents[row.N] = row.Text
				}
			}
		}
		var texts []text
		for _, row := range stored {
			if slices.Contains(numbers, row.N) {
				keep := func(vector []float32) error { return st.SetPassageVector(row, vector) }
				texts = append(texts, text{content: contents[row.N], keep: keep})
			}
		}
		return texts, nil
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
			for batch := range slices.Chunk(numbers, batchSize) {
				if err := t.fill(ctx, embedder, st, space, batch); err != nil {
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
	texts, err := t.load(numbers)
	if err != nil {
		return fmt.Errorf("load the %s to embed: %w", t.index.Rows, err)
	}
	contents := make([]string, len(texts))
	for i, text := range texts {
		contents[i] = text.content
	}
	computed, err := vectorsOf(ctx, embedder, contents)
	if err != nil {
		return err
	}
	return st.Write(func(*store.Tx) error {
		for i, vector := range computed {
			if len(vector) > 0 && len(vector) != space.Dimensions {
				return errOtherDimension
			}
			if err := texts[i].keep(vector); err != nil {
				return fmt.Errorf("store a vector: %w", err)
			}
		}
		return nil
	})
}
