package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"carryover/src/bench/drive"
	"carryover/src/bench/sample"
	"carryover/src/internal/store"
	"carryover/src/internal/store/vectors"
)

// A made-up history of 100,000 passages: a turn is a prompt and a reply of nine.
const (
	manySessions    = 500
	turnsPerSession = 20
	replyParagraphs = 9
)

// searchAtScale times the whole process.
func searchAtScale(user drive.User, _ string) error {
	user, err := inProject(user, "large")
	if err != nil {
		return err
	}
	source := sample.New(1)
	folder := filepath.Join(user.Home, "transcripts")
	if err := writeHistory(source, user.Project, folder); err != nil {
		return fmt.Errorf("write the history: %w", err)
	}
	if _, err := user.Run("import", folder); err != nil {
		return err
	}
	if _, err := user.Run("compress"); err != nil {
		return err
	}
	fmt.Print("| `search` over 100,000 passages, whole process | median | slowest of 40 |\n|---|---|---|\n")
	err = timeSearch(user, source, "by words")
	if err != nil || *wordsOnly {
		return err
	}
	m, err := turnMeaningOn(&user)
	if err != nil {
		return fmt.Errorf("turn search by meaning on: %w", err)
	}
	if err := errors.Join(m.storeRandomVectors(source), m.store.Close()); err != nil {
		return fmt.Errorf("store the vectors: %w", err)
	}
	return timeSearch(user, source, "by words and meaning")
}

func writeHistory(source *sample.Source, dir, folder string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	at := time.Now().AddDate(-1, 0, 0)
	for session := range manySessions {
		id := fmt.Sprint("session-", session)
		var lines bytes.Buffer
		say := func(role, text string) error {
			at = at.Add(time.Minute)
			return json.NewEncoder(&lines).Encode(map[string]any{
				"type": role, "uuid": fmt.Sprint(at.Unix()), "sessionId": id, "cwd": dir, "timestamp": at,
				"message": map[string]string{"content": text},
			})
		}
		for range turnsPerSession {
			var paragraphs []string
			for range replyParagraphs {
				paragraphs = append(paragraphs, strings.TrimSpace(source.Phrase(150)[:500])+".")
			}
			if err := errors.Join(say("user", source.Prompt()), say("assistant", strings.Join(paragraphs, "\n\n"))); err != nil {
				return err
			}
		}
		if err := os.WriteFile(filepath.Join(folder, id+".jsonl"), lines.Bytes(), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func timeSearch(user drive.User, source *sample.Source, name string) error {
	var times []time.Duration
	for range 40 {
		result, err := user.Run("search", "--", source.Phrase(8))
		if err != nil {
			return err
		}
		if len(result.Stderr) > 0 {
			return fmt.Errorf("search warned: %s", result.Stderr)
		}
		times = append(times, result.Wall)
	}
	slices.Sort(times)
	fmt.Printf("| %s | %d ms | %d ms |\n", name, times[len(times)/2].Milliseconds(), times[len(times)-1].Milliseconds())
	return nil
}

// storeRandomVectors spares the hours that the model would take. Only the query is really embedded.
// The vectors are scattered around a real one, so that search has as many near ones to look at as it really would.
func (m modelAlone) storeRandomVectors(source *sample.Source) error {
	centre, err := m.embedder.EmbedQuery(context.Background(), source.Phrase(8))
	if err != nil {
		return err
	}
	indexes := []vectors.Index{m.store.MemoryVectors(), m.store.PassageVectors()}
	err = m.store.Write(func(tx *store.Tx) error {
		if err := tx.UseSpace(store.Space{Model: m.embedder.Space(), Dimensions: len(centre)}); err != nil {
			return err
		}
		return errors.Join(scatter(source, indexes[0], centre), scatter(source, indexes[1], centre))
	})
	return errors.Join(err, indexes[0].Sketch(), indexes[1].Sketch())
}

func scatter(source *sample.Source, index vectors.Index, centre []float32) error {
	numbers, err := index.Missing(math.MaxInt64, -1)
	if err != nil {
		return err
	}
	for _, n := range numbers {
		vector := slices.Clone(centre)
		for i := range vector {
			vector[i] *= 1 + 0.3*float32(source.NormFloat64())
		}
		if err := index.Set(n, vector); err != nil {
			return err
		}
	}
	return nil
}
