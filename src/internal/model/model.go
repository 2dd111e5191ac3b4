// Package model talks to models: the Claude Code client, Ollama, OpenAI-compatible
// endpoints and the built-in embedding model. It sends what it is given, so callers redact.
package model

import (
	"context"
	"errors"
	"time"

	"carryover/src/internal/project/config"
)

// Provider answers a question in JSON.
type Provider interface {
	// Name is the provider and its model, such as "ollama/qwen2.5-coder:7b".
	Name() string
	// Ask makes one call, within the configured time-out, and does not wait to retry.
	// A failure is an *Error, and Reply.Usage still says what it cost.
	Ask(ctx context.Context, q Request) (Reply, error)
}

// Request is one question.
type Request struct {
	System string
	Prompt string
	// Schema is the JSON Schema of the answer. To suit every provider it is an
	// object, lists all properties as required, and allows no additional ones.
	Schema string
}

// instructions repeats the schema in words: a server may ignore its schema field.
func (q Request) instructions() string {
	return q.System + "\n\nAnswer with one JSON object and nothing else. Its JSON Schema:\n" + q.Schema
}

// Reply is an answer. JSON is one valid object, but may not fit the schema.
type Reply struct {
	JSON []byte
	Usage
	// Rest, if not zero, is how long no call should follow this one, because a limit is near.
	// Like Usage, it also holds when the answer was bad.
	Rest time.Duration
}

// Usage is what a call consumed, as far as the provider reports it.
type Usage struct {
	InputTokens  int
	OutputTokens int
	CostUSD      float64
}

// ErrNone says that no model is to be used, which is not a fault: the
// summariser is off, or is auto and has no client whose login may be used.
var ErrNone = errors.New("no model")

// Possible reports whether Choose could succeed. It starts no process and
// opens no connection, so a hook may ask.
func Possible(env config.Env, s config.Settings) bool {
	switch s.Summarizer.Provider {
	case "none":
		return false
	case "auto":
		_, err := newClaude(env, s.Summarizer)
		return err == nil
	}
	return true
}

// Choose returns the provider that the settings name. For the Claude Code
// client it first asks the client who would pay.
func Choose(ctx context.Context, env config.Env, s config.Settings) (Provider, error) {
	switch s.Summarizer.Provider {
	case "none":
		return nil, &Error{Cause: "summarizer.provider is none", Next: "set it to auto, claude, ollama or openai", none: true}
	case "ollama":
		return newOllama(env, s, summarizerService(s.Summarizer))
	case "openai":
		return newOpenAI(env, summarizerService(s.Summarizer))
	}
	client, err := newClaude(env, s.Summarizer)
	if err == nil {
		err = client.checkLogin(ctx)
	}
	if err != nil {
		failure := Explain(err)
		failure.none = s.Summarizer.Provider == "auto" && !failure.Retry
		return nil, failure
	}
	return client, nil
}

func timeout(s config.Summarizer) time.Duration {
	return time.Duration(min(max(s.TimeoutSec, 1), 24*60*60)) * time.Second
}
