package main

import (
	"fmt"
	"slices"

	"carryover/src/bench/drive"
	"carryover/src/internal/memory"
)

// finder returns a query's best hits.
type finder func(query string) []memory.Memory

// compare has ask put its questions to each way of finding a memory in the user's project.
func compare(user drive.User, limit int, baseline finder, ask func(ranking string, find finder)) {
	search := func(query string) (found []memory.Memory) {
		user.Decode(&found, "search", "--json", "--limit", fmt.Sprint(limit), "--", query)
		return found
	}
	ask("plain BM25", baseline)
	ask("search by words", search)
	if *wordsOnly {
		return
	}
	alone := turnMeaningOn(&user)
	defer alone.store.Close()
	user.Run("compress") // computes the vectors
	ask("the embedding model alone", func(query string) []memory.Memory { return bestOfEachTurn(alone.search(query), limit) })
	ask("search by words and meaning", search)
}

func bestOfEachTurn(ranked []memory.Memory, limit int) (turns []memory.Memory) {
	for _, m := range ranked {
		repeated := slices.ContainsFunc(turns, func(t memory.Memory) bool { return t.ID == m.ID })
		if !repeated && len(turns) < limit {
			turns = append(turns, m)
		}
	}
	return turns
}

// scores are the means of some figures for each ranking.
type scores struct {
	rankings     []string
	sums, counts map[cell]float64
}

type cell struct{ ranking, figure string }

func newScores() *scores { return &scores{sums: map[cell]float64{}, counts: map[cell]float64{}} }

// add counts a question, of which some parts were found.
func (s *scores) add(ranking, figure string, found, of int) {
	if !slices.Contains(s.rankings, ranking) {
		s.rankings = append(s.rankings, ranking)
	}
	s.sums[cell{ranking, figure}] += float64(found) / float64(of)
	s.counts[cell{ranking, figure}]++
}

func (s *scores) print(title string, figures ...string) {
	drive.Header(title, append([]string{"ranking"}, figures...)...)
	for _, ranking := range s.rankings {
		cells := []string{ranking}
		for _, figure := range figures {
			at := cell{ranking, figure}
			cells = append(cells, fmt.Sprintf("%.1f%% of %.0f", 100*s.sums[at]/s.counts[at], s.counts[at]))
		}
		drive.Line(cells...)
	}
}

func count(hits []memory.Memory, wanted func(memory.Memory) bool) (n int) {
	for _, m := range hits {
		if wanted(m) {
			n++
		}
	}
	return n
}
