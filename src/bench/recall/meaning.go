package main

import (
	"context"
	"flag"
	"io"
	"os"
	"strings"
	"time"

	"github.com/goccy/go-json"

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

// withMeaning computes the project's vectors, and returns the product with search by meaning on.
// With -words-only it returns the product as it is.
func (p product) withMeaning() (product, error) {
	if *wordsOnly {
		return p, nil
	}
	p.env = endpointSettings()
	if p.env == nil {
		if err := p.installModel(); err != nil {
			return p, err
		}
		p.env = []string{"CARRYOVER_EMBEDDINGS_PROVIDER=builtin", "CARRYOVER_EMBEDDINGS_MODEL=" + *modelName}
	}
	_, err := p.run(nil, "compress")
	return p, err
}

// installModel leaves the settings file off, so that the same home can still be searched by words.
func (p product) installModel() error {
	builtin, err := model.ChooseBuiltin(p.environment(), *modelName)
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
func (p product) environment() config.Env {
	return config.Env{Home: p.home, Dir: p.dir, Now: time.Now, Getenv: func(name string) string {
		for _, pair := range p.env {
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

func (p product) openModel() (m modelAlone, err error) {
	out, err := p.run(nil, "status", "--json")
	if err != nil {
		return m, err
	}
	var status struct{ Database struct{ Path string } }
	if err := json.Unmarshal(out, &status); err != nil {
		return m, err
	}
	env := p.environment()
	m.embedder, err = model.ChooseEmbedder(env, config.Load(env, config.Place{}))
	if err != nil {
		return m, err
	}
	m.store, err = store.Open(status.Database.Path, store.Options{})
	return m, err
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
