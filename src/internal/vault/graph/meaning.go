package graph

// A Text is a note as a model reads it.
type Text struct{ Hash, Content string }

// Unembedded reads the newest notes that have no vector in this space.
func (x *Index) Unembedded(space string, limit int) ([]Text, error) {
	files, err := x.store.Unembedded(space, limit)
	if err != nil {
		return nil, noticed(x.vault, err)
	}
	texts := make([]Text, len(files))
	for i, file := range files {
		note := x.vault.Read(file.Path).Parse()
		texts[i] = Text{Hash: file.Hash, Content: note.Title + "\n" + note.Summary + "\n" + note.Body}
	}
	return texts, nil
}

// SetVectors keeps a vector for each text.
func (x *Index) SetVectors(space string, texts []Text, vectors [][]float32) error {
	return x.store.Write(func() error {
		for i, text := range texts {
			if err := x.store.SetVector(text.Hash, space, vectors[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

// Nearest returns the notes that lie closest to a vector, closest first. A hit's Relevance is its cosine.
func (x *Index) Nearest(space string, to []float32, limit int) (hits []Hit, err error) {
	err = x.read(func() error {
		nearest, err := x.store.Nearest(space, to, limit)
		for _, match := range nearest {
			found, err := x.store.EntriesAt(match.N)
			if len(found) == 0 {
				return err
			}
			hits = append(hits, Hit{Memory: x.asMemory(found[0].File), Relevance: float64(match.Score)})
		}
		return err
	})
	return hits, err
}
