package model

import (
	"context"
	"strings"

	"carryover/src/internal/config"
)

// An Embedder turns texts into vectors.
type Embedder struct {
	server   vectorServer
	prefixes prefixes
}

// A vectorServer returns one vector for each text, all of one dimension.
type vectorServer interface {
	Name() string
	vectors(ctx context.Context, texts []string) ([][]float32, error)
}

// prefixes are what a model was trained to see before a query and before a text to be found. Servers do not add them.
type prefixes struct{ model, query, document string }

// trainedPrefixes are found by a part of the model's name.
var trainedPrefixes = [...]prefixes{
	{"nomic-embed-text", "search_query: ", "search_document: "},
	{"embeddinggemma", "task: search result | query: ", "title: none | text: "},
	{"mxbai-embed-large", "Represent this sentence for searching relevant passages: ", ""},
}

// ChooseEmbedder returns the embedder that the settings name, or ErrNone. It opens no connection.
func ChooseEmbedder(env config.Env, s config.Settings) (*Embedder, error) {
	e := s.Embeddings
	wanted := service{section: "embeddings", url: e.URL, model: e.Model, keyVariable: e.APIKeyEnv, timeout: timeout(s.Summarizer)}
	var embedder Embedder
	var err error
	switch e.Provider {
	case "ollama":
		s.Ollama.Model = "nomic-embed-text"
		embedder.server, err = newOllama(env, s, wanted)
	case "openai":
		embedder.server, err = newOpenAI(env, wanted)
	default:
		err = &Error{Cause: "embeddings.provider is none", Next: "set it to ollama or openai", none: true}
	}
	if err != nil {
		return nil, err
	}
	for _, p := range trainedPrefixes {
		if strings.Contains(strings.ToLower(embedder.Name()), p.model) {
			embedder.prefixes = p
		}
	}
	return &embedder, nil
}

// Name is the provider and its model.
func (e *Embedder) Name() string { return e.server.Name() }

// Space is the name under which vectors are stored. Vectors of different spaces do not compare.
func (e *Embedder) Space() string { return strings.TrimSpace(e.Name() + " " + e.prefixes.document) }

// Embed returns a vector for each text that is to be found. Of a text that the server finds too long, it takes the start.
func (e *Embedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	prefixed := make([]string, len(texts))
	for i, text := range texts {
		prefixed[i] = e.prefixes.document + text
	}
	vectors, err := e.server.vectors(ctx, prefixed)
	if err == nil || !Explain(err).TooLong {
		return vectors, err
	}
	vectors = make([][]float32, len(texts))
	for i, text := range texts {
		vectors[i], err = e.fitted(ctx, e.prefixes.document, text)
		if err != nil {
			return nil, err
		}
	}
	return vectors, nil
}

// EmbedQuery returns the vector of what is searched for.
func (e *Embedder) EmbedQuery(ctx context.Context, query string) ([]float32, error) {
	return e.fitted(ctx, e.prefixes.query, query)
}

// fitted embeds one text, halving it for as long as the server finds it too long.
func (e *Embedder) fitted(ctx context.Context, prefix, text string) ([]float32, error) {
	const shortest = 64 // bytes; every model takes that many
	for {
		vectors, err := e.server.vectors(ctx, []string{prefix + text})
		if err == nil {
			return vectors[0], nil
		}
		if !Explain(err).TooLong || len(text) <= shortest {
			return nil, err
		}
		text = strings.ToValidUTF8(text[:len(text)/2], "")
	}
}
