package model

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"carryover/src/internal/project/config"
)

// An Embedder turns texts into vectors.
type Embedder struct {
	vectorServer
	traits traits
}

// A vectorServer returns one vector for each text, all of one dimension.
type vectorServer interface {
	// Name is the provider and its model.
	Name() string
	// IsLocal reports whether texts stay on this machine.
	IsLocal() bool
	vectors(ctx context.Context, texts []string) ([][]float32, error)
}

// traits are what must be known of a model to use it well.
type traits struct {
	model string // a part of its name
	// query and document are what it was trained to see before each kind of text. Servers do not add them.
	query, document string
	// narrow says that all its vectors point nearly the same way, so that some texts are near to any query.
	// Half of an empty query's vector is taken off each query's to even that out.
	narrow    bool
	unrelated float32
}

const usuallyUnrelated = 0.2

var knownTraits = [...]traits{
	{model: "e5-small", query: "query: ", document: "passage: ", narrow: true, unrelated: 0.57},
	{model: "nomic-embed-text", query: "search_query: ", document: "search_document: "},
	{model: "embeddinggemma", query: "task: search result | query: ", document: "title: none | text: "},
	{model: "mxbai-embed-large", query: "Represent this sentence for searching relevant passages: "},
}

// ChooseEmbedder returns the embedder that the settings name, or ErrNone. It opens no connection.
func ChooseEmbedder(env config.Env, s config.Settings) (*Embedder, error) {
	e := s.Embeddings
	wanted := service{section: "embeddings", url: e.URL, model: e.Model, keyVariable: e.APIKeyEnv, timeout: timeout(s.Summarizer)}
	var embedder Embedder
	var err error
	switch e.Provider {
	case "builtin":
		embedder.vectorServer, err = ChooseBuiltin(env, e.Model)
	case "ollama":
		s.Ollama.Model = "nomic-embed-text"
		embedder.vectorServer, err = newOllama(env, s, wanted)
	case "openai":
		embedder.vectorServer, err = newOpenAI(env, wanted)
	default:
		err = &Error{Cause: "embeddings.provider is none", Next: "run `carryover embeddings on`", none: true}
	}
	if err != nil {
		return nil, err
	}
	for _, t := range knownTraits {
		if strings.Contains(strings.ToLower(embedder.Name()), t.model) {
			embedder.traits = t
		}
	}
	return &embedder, nil
}

// Space is the name under which vectors are stored. Vectors of different spaces do not compare.
func (e *Embedder) Space() string { return strings.TrimSpace(e.Name() + " " + e.traits.document) }

// Unrelated is the cosine with a query's vector that a text reaches by chance.
func (e *Embedder) Unrelated() float32 { return cmp.Or(e.traits.unrelated, usuallyUnrelated) }

// Check says what is wrong with the built-in model's files. It asks no server.
func (e *Embedder) Check() error {
	builtin, ok := e.vectorServer.(*Builtin)
	if !ok {
		return nil
	}
	return builtin.Check()
}

// Embed returns a vector for each text that is to be found. Of a text that the server finds too long, it takes the start.
func (e *Embedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	return e.embed(ctx, e.traits.document, texts)
}

// EmbedQuery returns the vector of what is searched for.
func (e *Embedder) EmbedQuery(ctx context.Context, query string) ([]float32, error) {
	texts := []string{query}
	if e.traits.narrow {
		texts = []string{"", query}
	}
	vectors, err := e.embed(ctx, e.traits.query, texts)
	if err != nil {
		return nil, err
	}
	vector := vectors[len(texts)-1]
	if e.traits.narrow {
		for i := range min(len(vector), len(vectors[0])) {
			vector[i] -= vectors[0][i] / 2
		}
	}
	return vector, nil
}

// embed halves each text for as long as the server finds it too long.
func (e *Embedder) embed(ctx context.Context, prefix string, texts []string) ([][]float32, error) {
	prefixed := make([]string, len(texts))
	for i, text := range texts {
		prefixed[i] = prefix + text
	}
	vectors, err := e.vectors(ctx, prefixed)
	const shortest = 64 // bytes; every model takes that many
	switch {
	case err == nil || !Explain(err).TooLong || len(texts) == 1 && len(texts[0]) <= shortest:
		return vectors, err
	case len(texts) == 1:
		return e.embed(ctx, prefix, []string{strings.ToValidUTF8(texts[0][:len(texts[0])/2], "")})
	}
	vectors = nil
	for one := range slices.Chunk(texts, 1) {
		fitted, err := e.embed(ctx, prefix, one)
		if err != nil {
			return nil, err
		}
		vectors = append(vectors, fitted...)
	}
	return vectors, nil
}
