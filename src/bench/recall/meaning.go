package main

import (
	"context"
	"flag"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"carryover/src/bench/drive"
	"carryover/src/internal/memory"
	"carryover/src/internal/model"
	"carryover/src/internal/project/config"
	"carryover/src/internal/store"
)

var (
	wordsOnly   = flag.Bool("words-only", false, "leave out search by meaning, which takes minutes")
	modelName   = flag.String("model", "", "the built-in model, if not the default; CARRYOVER_EMBEDDINGS_* name an endpoint instead")
	modelFolder = flag.String("model-folder", os.Getenv("CARRYOVER_TEST_MODEL"), "the folder of its files; without one they are downloaded")
)

// turnMeaningOn gives the user an embedding model. It does so by variables, so that the home's other projects are still searched by words.
func turnMeaningOn(user *drive.User) (m modelAlone, err error) {
	settings := endpointSettings()
	if settings == nil {
		if err := installModel(environment(*user)); err != nil {
			return m, err
		}
		settings = []string{"CARRYOVER_EMBEDDINGS_PROVIDER=builtin", "CARRYOVER_EMBEDDINGS_MODEL=" + *modelName}
	}
	user.Env = slices.Concat(user.Env, settings)
	env := environment(*user)
	m.embedder, err = model.ChooseEmbedder(env, config.Load(env, config.Place{}))
	if err != nil {
		return m, err
	}
	path, err := databasePath(*user)
	if err != nil {
		return m, err
	}
	m.store, err = store.Open(path, store.Options{})
	return m, err
}

func installModel(env config.Env) error {
	builtin, err := model.ChooseBuiltin(env, *modelName)
	switch {
	case err != nil || builtin.Check() == nil:
		return err
	case *modelFolder != "":
		return builtin.CopyFrom(*modelFolder, io.Discard)
	}
	return builtin.Download(context.Background(), config.Env{Getenv: os.Getenv}, io.Discard)
}

// endpointSettings are the caller's CARRYOVER_EMBEDDINGS_* variables, with the key that they name.
func endpointSettings() (env []string) {
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		if strings.HasPrefix(name, "CARRYOVER_EMBEDDINGS_") || name == os.Getenv("CARRYOVER_EMBEDDINGS_API_KEY_ENV") {
			env = append(env, pair)
		}
	}
	return env
}

// environment is what the binary sees.
func environment(user drive.User) config.Env {
	return config.Env{Home: user.Home, Dir: user.Project, Now: time.Now, Getenv: func(name string) string {
		for _, pair := range user.Env {
			value, found := strings.CutPrefix(pair, name+"=")
			if found {
				return value
			}
		}
		return ""
	}}
}

// modelAlone ranks by cosine and nothing else, which the binary never does. It reads the vectors that the binary stored.
type modelAlone struct {
	embedder *model.Embedder
	store    *store.Store
}

func (m modelAlone) search(query string) (found []memory.Memory, err error) {
	vector, err := m.embedder.EmbedQuery(context.Background(), query)
	if err != nil {
		return nil, err
	}
	matches, err := m.store.Nearest(vector, store.Filter{}, 10)
	if err != nil {
		return nil, err
	}
	for _, match := range matches {
		rows, err := m.store.Load([]int64{match.N})
		if err != nil {
			return nil, err
		}
		found = append(found, rows[0].Memory)
	}
	return found, nil
}
