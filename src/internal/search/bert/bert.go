// Package bert turns a text into a vector with a small BERT encoder, on the CPU and inside this process.
package bert

import (
	"fmt"
	"math"
	"os"
	"strconv"

	"github.com/edsrzf/mmap-go"
	"github.com/viterin/vek/vek32"
)

// The files of a model, as Hugging Face names them.
const (
	WeightsFile    = "model.safetensors"
	VocabularyFile = "vocab.txt"
)

const (
	// headWidth is how many dimensions each attention head has in the MiniLM family.
	headWidth = 32
	// maxTokens of a text stand for it. The work of attention grows with their square.
	maxTokens = 256
)

// A Model is an uncased encoder whose weights are mapped into memory, so that only the parts in use are read.
type Model struct {
	// Threads is how many cores one text may use.
	Threads int

	mapped     mmap.MMap
	vocabulary vocabulary
	// words, positions and segments each have a row for a token's start.
	words, positions, segments matrix
	norm                       layerNorm
	layers                     []layer
}

type layer struct {
	query, key, value, mix linear
	widen, narrow          linear
	afterAttention, last   layerNorm
}

// Open maps a model's files. The caller vouches for their content.
func Open(weightsPath, vocabularyPath string) (*Model, error) {
	words, err := readVocabulary(vocabularyPath)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(weightsPath)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	mapped, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, fmt.Errorf("map %s into memory: %w", weightsPath, err)
	}
	m := &Model{Threads: 1, mapped: mapped, vocabulary: words}
	if err := m.findWeights(); err != nil {
		_ = m.Close() // the first failure says more
		return nil, fmt.Errorf("read %s: %w", weightsPath, err)
	}
	return m, nil
}

// Close unmaps the weights.
func (m *Model) Close() error { return m.mapped.Unmap() }

func (m *Model) findWeights() error {
	t, err := readTensors(m.mapped)
	if err != nil {
		return err
	}
	m.words = t.matrix("embeddings.word_embeddings.weight")
	m.positions = t.matrix("embeddings.position_embeddings.weight")
	m.segments = t.matrix("embeddings.token_type_embeddings.weight")
	m.norm = t.layerNorm("embeddings.LayerNorm")
	for i := 0; ; i++ {
		name := "encoder.layer." + strconv.Itoa(i) + "."
		if i > 0 && !t.has(name+"output.dense.weight") {
			return t.failure
		}
		m.layers = append(m.layers, layer{
			query:          t.linear(name + "attention.self.query"),
			key:            t.linear(name + "attention.self.key"),
			value:          t.linear(name + "attention.self.value"),
			mix:            t.linear(name + "attention.output.dense"),
			afterAttention: t.layerNorm(name + "attention.output.LayerNorm"),
			widen:          t.linear(name + "intermediate.dense"),
			narrow:         t.linear(name + "output.dense"),
			last:           t.layerNorm(name + "output.LayerNorm"),
		})
	}
}

// Embed returns, for each text, the mean of its encoded tokens, scaled to length 1.
// The texts share one pass over the weights, which takes as long as a short text's arithmetic.
func (m *Model) Embed(texts ...string) [][]float32 {
	x := matrix{columns: m.words.columns}
	spans := make([]span, len(texts))
	for i, text := range texts {
		spans[i].from = x.rows
		for position, token := range m.vocabulary.tokens(text, maxTokens) {
			start := vek32.Add(m.words.row(token), m.positions.row(position))
			vek32.Add_Inplace(start, m.segments.row(0))
			x.values = append(x.values, start...)
			x.rows++
		}
		spans[i].to = x.rows
	}
	m.norm.apply(x)
	for i := range m.layers {
		x = m.layers[i].encode(x, spans, m.Threads)
	}
	vectors := make([][]float32, len(texts))
	for i, text := range spans {
		sum := make([]float32, x.columns)
		for token := text.from; token < text.to; token++ {
			vek32.Add_Inplace(sum, x.row(token))
		}
		vectors[i] = vek32.DivNumber(sum, vek32.Norm(sum))
	}
	return vectors
}

func (l *layer) encode(x matrix, texts []span, threads int) matrix {
	queries, keys, values := l.query.apply(x, threads), l.key.apply(x, threads), l.value.apply(x, threads)
	attended := newMatrix(x.rows, x.columns)
	for _, text := range texts {
		attend(attended.part(text), queries.part(text), keys.part(text), values.part(text))
	}
	mixed := l.mix.apply(attended, threads)
	vek32.Add_Inplace(mixed.values, x.values)
	l.afterAttention.apply(mixed)

	wide := l.widen.apply(mixed, threads)
	gelu(wide)
	out := l.narrow.apply(wide, threads)
	vek32.Add_Inplace(out.values, mixed.values)
	l.last.apply(out)
	return out
}

// attend gives each token, head by head, the mean of all values, weighted by how well their keys fit its query.
func attend(out, queries, keys, values matrix) {
	shares := make([]float32, queries.rows)
	columns := values.transposed()
	for from := 0; from < queries.columns; from += headWidth {
		to := from + headWidth
		for i := range queries.rows {
			query := queries.row(i)[from:to]
			for j := range shares {
				shares[j] = vek32.Dot(query, keys.row(j)[from:to])
			}
			vek32.MulNumber_Inplace(shares, float32(1/math.Sqrt(headWidth)))
			softmax(shares)
			for column := from; column < to; column++ {
				out.row(i)[column] = vek32.Dot(shares, columns.row(column))
			}
		}
	}
}
