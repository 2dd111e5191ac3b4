package modeltest

import (
	"fmt"
	"slices"
)

// The tokens that every mock answer reports.
const (
	InputTokens  = 120
	OutputTokens = 30
)

type object = map[string]any

// Ollama starts a server with /api/chat and /api/embed.
func Ollama(t Owner) *Server {
	return start(t, dialect{
		chatPath:  "/api/chat",
		embedPath: "/api/embed",
		chat: func(c Call, r Reply) any {
			return object{
				"model": c.Model, "message": object{"role": "assistant", "content": r.Text}, "done": true, "done_reason": r.finish(),
				"prompt_eval_count": InputTokens, "eval_count": OutputTokens,
			}
		},
		vectors: func(c Call, vectors [][]float32) any { return object{"model": c.Model, "embeddings": vectors} },
		failure: func(r Reply) any { return object{"error": r.Text} },
	})
}

// OpenAI starts a server with /v1/chat/completions and /v1/embeddings.
func OpenAI(t Owner) *Server {
	return start(t, dialect{
		chatPath:  "/v1/chat/completions",
		embedPath: "/v1/embeddings",
		chat: func(c Call, r Reply) any {
			message := object{"role": "assistant", "content": r.Text, "refusal": nil}
			if r.Refusal {
				message["content"], message["refusal"] = nil, r.Text
			}
			return object{
				"object": "chat.completion", "model": c.Model,
				"choices": []object{{"index": 0, "message": message, "finish_reason": r.finish()}},
				"usage":   object{"prompt_tokens": InputTokens, "completion_tokens": OutputTokens},
			}
		},
		vectors: func(c Call, vectors [][]float32) any {
			var data []object
			// The API promises an index, not an order.
			for i, vector := range slices.Backward(vectors) {
				data = append(data, object{"object": "embedding", "index": i, "embedding": vector})
			}
			return object{"object": "list", "model": c.Model, "data": data}
		},
		failure: func(r Reply) any {
			return object{"error": object{"message": r.Text, "type": "invalid_request_error", "param": nil, "code": r.Code}}
		},
	})
}

func (r Reply) finish() string {
	if r.CutOff {
		return "length"
	}
	return "stop"
}

// LlamaCppLongPrompt is what llama.cpp's server answers to a prompt that does not fit its context.
func LlamaCppLongPrompt(contextTokens int) Reply {
	return Reply{Status: 400, Body: fmt.Sprintf(`{"error":{"code":400,"type":"exceed_context_size_error","n_ctx":%d,`+
		`"message":"the request exceeds the available context size, try increasing it"}}`, contextTokens)}
}

// LlamaCppLongInput is what it answers to a text to embed that does not fit its batch.
func LlamaCppLongInput() Reply {
	return Reply{Status: 500, Body: `{"error":{"code":500,"type":"server_error",` +
		`"message":"input is too large to process. increase the physical batch size"}}`}
}
