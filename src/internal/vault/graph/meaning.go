package graph

import "carryover/src/internal/store/notes"

// A Text is a note as a model reads it.
type Text struct{ Hash, Content string }

// Unembedded reads the newest notes that have no vector in this space.
func (x *Index) Unembedded(space string, limit int) ([]Text, error) {
	files, err := x.db.Unembedded(space, limit)
	if err != nil {
		return nil, noticed(x.db.vault, err)
	}
	texts := make([]Text, len(files))
	for i, file := range files {
		note := x.db.vault.Read(file.Path).Parse()
		texts[i] = Text{Hash: file.Hash, Content: note.Title + "\n" + note.Summary + "\n" + note.Body}
	}
	return texts, nil
}

// SetVectors keeps a vector for each text.
func (x *Index) SetVectors(space string, texts []Text, vectors [][]float32) error {
	return x.db.Write(func() error {
		for i, text := range texts {
			if err := x.db.SetVector(text.Hash, space, vectors[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

// Nearest returns the notes that lie closest to a vector, closest first. A hit's Relevance is its cosine.
func (x *Index) Nearest(space string, to []float32, limit int) ([]Hit, error) {
	nearest, err := reading(x.src, func() ([]notes.Near, error) { return x.db.Nearest(space, to, limit) })
	hits := make([]Hit, len(nearest))
	for i, n := range nearest {
		hits[i] = Hit{Memory: x.asMemory(n.Path, n.Label, n.Summary, n.Modified), Relevance: float64(n.Cosine)}
	}
	return hits, err
}
