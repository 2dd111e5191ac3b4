package model

import (
	"cmp"
	"context"

	"github.com/goccy/go-json"

	"carryover/src/internal/project/config"
)

// openAI speaks the chat completions and embeddings APIs that many servers share.
type openAI struct{ endpoint }

// newOpenAI has no default address: "compatible" says nothing about where the
// user wants their text to go.
func newOpenAI(env config.Env, wanted service) (*openAI, error) {
	if wanted.url == "" || wanted.model == "" {
		return nil, &Error{
			Cause: "the openai provider has no default address or model",
			Next:  "set " + wanted.section + ".url and " + wanted.section + ".model",
		}
	}
	e, err := newEndpoint(env, wanted)
	if err != nil {
		return nil, err
	}
	e.base.Path = cmp.Or(e.base.Path, "/v1")
	e.trimPath("/chat/completions", "/embeddings")
	return &openAI{e}, nil
}

func (o *openAI) Name() string { return "openai/" + o.model }

// openAIChat sets no temperature or token limit, since servers and models
// disagree on which they accept.
type openAIChat struct {
	Model    string         `json:"model"`
	Messages []message      `json:"messages"`
	Format   responseFormat `json:"response_format"`
}

type responseFormat struct {
	Type   string       `json:"type"`
	Schema *namedSchema `json:"json_schema,omitempty"`
}

type namedSchema struct {
	Name   string          `json:"name"`
	Strict bool            `json:"strict"`
	Schema json.RawMessage `json:"schema"`
}

type completion struct {
	Choices []struct {
		FinishReason string `json:"finish_reason"`
		Message      struct {
			Content string `json:"content"`
			Refusal string `json:"refusal"`
		} `json:"message"`
	} `json:"choices"`
	Usage struct {
		InputTokens  int     `json:"prompt_tokens"`
		OutputTokens int     `json:"completion_tokens"`
		CostUSD      float64 `json:"cost"` // only routers report it
	} `json:"usage"`
}

func (o *openAI) Ask(ctx context.Context, q Request) (Reply, error) {
	chat := openAIChat{o.model, q.messages(), responseFormat{"json_schema", &namedSchema{"answer", true, json.RawMessage(q.Schema)}}}
	var answer completion
	err := o.post(ctx, "chat/completions", chat, &answer)
	if formRefused(err) {
		chat.Format = responseFormat{Type: "json_object"}
		err = o.post(ctx, "chat/completions", chat, &answer)
	}
	reply := Reply{Usage: Usage(answer.Usage)}
	if err != nil {
		return reply, err
	}
	if len(answer.Choices) == 0 {
		return reply, o.strange()
	}
	choice := answer.Choices[0]
	switch {
	case choice.Message.Refusal != "" || choice.FinishReason == "content_filter":
		err = BadAnswer("the model refused to answer")
	case choice.FinishReason == "length":
		err = tooLong("the model's answer was cut off", largerContext)
	default:
		reply.JSON, err = object(choice.Message.Content)
	}
	return reply, err
}

func (o *openAI) vectors(ctx context.Context, texts []string) ([][]float32, error) {
	var answer struct {
		Data []struct {
			Index     *int      `json:"index"`
			Embedding []float32 `json:"embedding"`
		} `json:"data"`
	}
	if err := o.post(ctx, "embeddings", embedding{Model: o.model, Input: texts}, &answer); err != nil {
		return nil, err
	}
	vectors := make([][]float32, len(answer.Data))
	for i, item := range answer.Data {
		if item.Index != nil {
			i = *item.Index
		}
		if i >= 0 && i < len(vectors) {
			vectors[i] = item.Embedding
		}
	}
	return o.checked(vectors, len(texts))
}
