package main

import (
	"context"
	"errors"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"carryover/src/bench/drive"
	"carryover/src/bench/sample"
	"carryover/src/internal/memory"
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
func searchAtScale(user drive.User, _ string) {
	user = inProject(user, "large")
	source := sample.New(1)
	folder := filepath.Join(user.Home, "transcripts")
	for n := range manySessions {
		writeSession(source, source.Session(user.Project, time.Now().AddDate(0, 0, n-manySessions)), folder)
	}
	user.Run("import", folder)
	user.Run("compress")
	drive.Header("`search` over 100,000 passages, whole process", "ranking", "median", "slowest of 40")
	timeSearch(user, source, "by words")
	if !*wordsOnly {
		turnMeaningOn(&user).storeRandomVectors(source)
		timeSearch(user, source, "by words and meaning")
	}
}

func writeSession(source *sample.Source, session *sample.Session, folder string) {
	var transcript []byte
	for range turnsPerSession {
		var paragraphs []string
		for range replyParagraphs {
			paragraphs = append(paragraphs, strings.TrimSpace(source.Phrase(150)[:500])+".")
		}
		transcript = append(transcript, session.Exchange(source.Prompt(), 0, strings.Join(paragraphs, "\n\n"))...)
	}
	drive.Write(filepath.Join(folder, session.ID+".jsonl"), string(transcript))
}

func timeSearch(user drive.User, source *sample.Source, name string) {
	var times []time.Duration
	for range 40 {
		times = append(times, user.Decode(new([]memory.Memory), "search", "--json", "--", source.Phrase(8)).Wall)
	}
	drive.Line(name, drive.Millis(times, 50), drive.Millis(times, 100))
}

// storeRandomVectors spares the hours that the model would take. Only the query is really embedded.
// The vectors are scattered around a real one, so that search has as many near ones to look at as it really would.
func (m modelAlone) storeRandomVectors(source *sample.Source) {
	defer m.store.Close()
	centre := drive.Must(m.embedder.EmbedQuery(context.Background(), source.Phrase(8)))
	indexes := []vectors.Index{m.store.MemoryVectors(), m.store.PassageVectors()}
	drive.Check(m.store.Write(func(tx *store.Tx) error {
		drive.Check(tx.UseSpace(store.Space{Model: m.embedder.Space(), Dimensions: len(centre)}))
		for _, index := range indexes {
			for _, n := range drive.Must(index.Missing(math.MaxInt64, -1)) {
				vector := slices.Clone(centre)
				for i := range vector {
					vector[i] *= 1 + 0.3*float32(source.NormFloat64())
				}
				drive.Check(index.Set(n, vector))
			}
		}
		return nil
	}))
	drive.Check(errors.Join(indexes[0].Sketch(), indexes[1].Sketch()))
}
