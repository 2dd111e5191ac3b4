package model

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/goccy/go-json"

	"carryover/src/internal/project/config"
)

// ollama speaks Ollama's native API, which unlike its OpenAI one takes a context size.
type ollama struct {
	endpoint
	numCtx    int
	keepAlive json.RawMessage
	// mustThink is set for a model that cannot stop thinking, and answers nothing when told to.
	mustThink atomic.Bool
}

func newOllama(env config.Env, s config.Settings, wanted service) (*ollama, error) {
	wanted.url, wanted.model = cmp.Or(wanted.url, s.Ollama.URL), cmp.Or(wanted.model, s.Ollama.Model)
	e, err := newEndpoint(env, wanted)
	if err != nil {
		return nil, err
	}
	e.trimPath("/api/chat", "/api/embed", "/api", "/v1")
	o := &ollama{endpoint: e, numCtx: s.Ollama.NumCtx}
	o.mustThink.Store(strings.Contains(strings.ToLower(wanted.model), "gpt-oss"))
	// Ollama takes -1 and 300 as numbers only, and "5m" as a string only.
	seconds, notNumber := strconv.Atoi(s.Ollama.KeepAlive)
	if notNumber == nil {
		o.keepAlive, err = json.Marshal(seconds)
	} else if s.Ollama.KeepAlive != "" {
		o.keepAlive, err = json.Marshal(s.Ollama.KeepAlive)
	}
	return o, err
}

func (o *ollama) Name() string { return "ollama/" + o.model }

type ollamaChat struct {
	Model     string          `json:"model"`
	Messages  []message       `json:"messages"`
	Format    json.RawMessage `json:"format"`
	KeepAlive json.RawMessage `json:"keep_alive,omitempty"`
	Options   struct {
		NumCtx      int     `json:"num_ctx,omitempty"`
		Temperature float64 `json:"temperature"`
	} `json:"options"`
	Think json.RawMessage `json:"think"` // false, or a level
	// These three are on unless sent as false. The last two would cut an
	// overlong prompt without a word.
	Stream   bool `json:"stream"`
	Truncate bool `json:"truncate"`
	Shift    bool `json:"shift"`
}

// Ask turns thinking off. A model that then says nothing may be gpt-oss under another name, and is asked
// once more at the lowest level of thinking.
func (o *ollama) Ask(ctx context.Context, q Request) (Reply, error) {
	if o.mustThink.Load() {
		return o.chat(ctx, q, `"low"`)
	}
	first, err := o.chat(ctx, q, "false")
	if !errors.Is(err, errEmpty) {
		return first, err
	}
	second, err := o.chat(ctx, q, `"low"`)
	if formRefused(err) { // it has no levels
		return first, errEmpty
	}
	o.mustThink.Store(err == nil)
	second.InputTokens += first.InputTokens
	second.OutputTokens += first.OutputTokens
	return second, err
}

func (o *ollama) chat(ctx context.Context, q Request, think string) (Reply, error) {
	chat := ollamaChat{Model: o.model, Messages: q.messages(), KeepAlive: o.keepAlive}
	chat.Format, chat.Think, chat.Options.NumCtx = json.RawMessage(q.Schema), json.RawMessage(think), o.numCtx
	var answer struct {
		Message      *message `json:"message"`
		DoneReason   string   `json:"done_reason"`
		InputTokens  int      `json:"prompt_eval_count"`
		OutputTokens int      `json:"eval_count"`
	}
	err := o.post(ctx, "api/chat", chat, &answer)
	reply := Reply{Usage: Usage{InputTokens: answer.InputTokens, OutputTokens: answer.OutputTokens}}
	switch {
	case err != nil:
		return reply, o.advise(err)
	case answer.Message == nil:
		return reply, o.strange()
	case answer.DoneReason == "length":
		return reply, tooLong("the model's answer was cut off", "raise ollama.num_ctx")
	}
	reply.JSON, err = object(answer.Message.Content)
	return reply, err
}

func (o *ollama) vectors(ctx context.Context, texts []string) ([][]float32, error) {
	var answer struct{ Embeddings [][]float32 }
	if err := o.post(ctx, "api/embed", embedding{o.model, texts, o.keepAlive}, &answer); err != nil {
		return nil, o.advise(err)
	}
	return o.checked(answer.Embeddings, len(texts))
}

// advise puts Ollama's own remedy in place of the general one.
func (o *ollama) advise(err error) error {
	failure := Explain(err)
	says := func(word string) bool { return strings.Contains(failure.Cause, word) }
	switch {
	case failure.status == http.StatusNotFound && says("model"):
		failure.Next = "run `ollama pull " + o.model + "`"
	case failure.TooLong, failure.status == http.StatusBadRequest && says("context"):
		return tooLong(failure.Cause, "raise ollama.num_ctx")
	case says("cannot reach"):
		failure.Next = "run `ollama serve`, or correct ollama.url"
	}
	return failure
}
