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
func turnMeaningOn(user *drive.User) modelAlone {
	settings := endpointSettings()
	if settings == nil {
		drive.Check(installModel(environment(*user)))
		settings = []string{"CARRYOVER_EMBEDDINGS_PROVIDER=builtin", "CARRYOVER_EMBEDDINGS_MODEL=" + *modelName}
	}
	user.Env = slices.Concat(user.Env, settings)
	env := environment(*user)
	embedder := drive.Must(model.ChooseEmbedder(env, config.Load(env, config.Place{})))
	return modelAlone{embedder, drive.Must(store.Open(databasePath(*user), store.Options{}))}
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

// search ranks turns by their closest passage or, where there are no passages, the memories themselves.
func (m modelAlone) search(query string) (found []memory.Memory) {
	vector := drive.Must(m.embedder.EmbedQuery(context.Background(), query))
	for _, match := range drive.Must(m.store.NearestPassages(vector, store.Filter{}, 50)) {
		turn, _, err := m.store.TurnOfPassage(match.N)
		drive.Check(err)
		found = append(found, m.load(turn.Episode))
	}
	if found != nil {
		return found
	}
	for _, match := range drive.Must(m.store.Nearest(vector, store.Filter{}, 10)) {
		found = append(found, m.load(match.N))
	}
	return found
}

func (m modelAlone) load(n int64) memory.Memory {
	return drive.Must(m.store.Load([]int64{n}))[0].Memory
}
