package main

import (
	"fmt"

	"carryover/src/bench/drive"
	"carryover/src/internal/memory"
)

// A ranking is one of the ways to find a memory that are compared.
type ranking int

const (
	byBM25 ranking = iota
	byWords
	byModel
	byBoth
	rankings
)

func (r ranking) String() string {
	return [...]string{"plain BM25", "search by words", "the embedding model alone", "search by words and meaning"}[r]
}

// finder returns a query's best hits.
type finder func(query string) ([]memory.Memory, error)

// contest compares the rankings on one project.
type contest struct {
	user drive.User
	// limit is how many results the binary is asked for.
	limit    int
	baseline finder
	nearest  func(modelAlone, string) ([]memory.Memory, error)
	// score asks one ranking all the questions.
	score func(ranking, finder) error
}

func (c contest) run() error {
	if err := c.score(byBM25, c.baseline); err != nil {
		return err
	}
	if err := c.score(byWords, c.search); err != nil || *wordsOnly {
		return err
	}
	alone, err := turnMeaningOn(&c.user)
	if err != nil {
		return fmt.Errorf("turn search by meaning on: %w", err)
	}
	defer alone.store.Close()
	if _, err := c.user.Run("compress"); err != nil { // computes the vectors
		return err
	}
	if err := c.score(byModel, func(query string) ([]memory.Memory, error) { return c.nearest(alone, query) }); err != nil {
		return err
	}
	return c.score(byBoth, c.search)
}

func (c contest) search(query string) (found []memory.Memory, err error) {
	err = c.user.Decode(&found, "search", "--json", "--limit", fmt.Sprint(c.limit), "--", query)
	return found, err
}
