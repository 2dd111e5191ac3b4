// Package claudetest runs the real Claude Code client against a scripted
// Messages API on loopback, so that a test can see what reached the model.
package claudetest

import (
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/goccy/go-json"
)

// Reply is one answer of the mock model: words, or a call of one tool.
type Reply struct {
	Text  string
	Tool  string
	Input Input
	// Limits are the anthropic-ratelimit-unified- headers, by the rest of their names.
	Limits map[string]string
	// Status, if set, makes the reply an error with Text as its message.
	Status int
}

// Input holds a tool call's arguments.
type Input map[string]any

// Say ends the model's turn with text.
func Say(text string) Reply { return Reply{Text: text} }

// Call has the model use a tool.
func Call(tool string, input Input) Reply { return Reply{Tool: tool, Input: input} }

// Bash has the model run a command.
func Bash(command string) Reply { return Call("Bash", Input{"command": command}) }

// API is the mock. It gives its scripted replies in order, then says "Done."
type API struct {
	URL string

	t        testing.TB
	mu       sync.Mutex
	script   []Reply
	requests []Request
}

// NewAPI starts a mock that stops with the test.
func NewAPI(t testing.TB) *API {
	api := &API{t: t}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/messages", api.answer)
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	api.URL = server.URL
	return api
}

// Script sets the replies to come and forgets the requests so far.
func (a *API) Script(replies ...Reply) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.script, a.requests = replies, nil
}

// Requests are those received since the last Script, oldest first.
func (a *API) Requests() []Request {
	a.mu.Lock()
	defer a.mu.Unlock()
	return append([]Request(nil), a.requests...)
}

func (a *API) next(request Request) Reply {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.requests = append(a.requests, request)
	if len(a.script) == 0 {
		return Say("Done.")
	}
	reply := a.script[0]
	a.script = a.script[1:]
	return reply
}

func (a *API) answer(w http.ResponseWriter, r *http.Request) {
	request := Request{Header: r.Header}
	body, err := io.ReadAll(r.Body)
	if err == nil {
		err = json.Unmarshal(body, &request)
	}
	if err == nil {
		request.Body = string(body)
		err = stream(w, request.Model, a.next(request))
	}
	if err != nil {
		a.t.Errorf("mock API: %v", err)
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
}

// stream writes reply as the server-sent events of one message.
func stream(w http.ResponseWriter, model string, reply Reply) error {
	type object = map[string]any
	for name, value := range reply.Limits {
		w.Header().Set("anthropic-ratelimit-unified-"+name, value)
	}
	if reply.Status != 0 {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(reply.Status)
		return json.NewEncoder(w).Encode(object{"type": "error", "error": object{"type": "api_error", "message": reply.Text}})
	}
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": reply.Text}, "end_turn"
	if reply.Tool != "" {
		input, err := json.Marshal(reply.Input)
		if err != nil {
			return err
		}
		block = object{"type": "tool_use", "id": "toolu_" + rand.Text(), "name": reply.Tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": string(input)}, "tool_use"
	}
	usage := object{"input_tokens": 100, "output_tokens": 10}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range []object{
		{"type": "message_start", "message": object{
			"id": "msg_" + rand.Text(), "type": "message", "role": "assistant", "model": model, "content": []object{}, "usage": usage,
		}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	} {
		data, err := json.Marshal(event)
		if err != nil {
			return err
		}
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], data)
	}
	return nil
}

// Request is one call of the Messages API.
type Request struct {
	Model    string  `json:"model"`
	System   Content `json:"system"`
	Messages []struct {
		Content Content `json:"content"`
	} `json:"messages"`
	Tools []struct {
		Name string `json:"name"`
	} `json:"tools"`

	Header http.Header `json:"-"`
	Body   string      `json:"-"`
}

// Text is what the model is given to read: the system prompt and every message,
// with tool results but without the arguments of tool calls.
func (r Request) Text() string {
	parts := []string{string(r.System)}
	for _, message := range r.Messages {
		parts = append(parts, string(message.Content))
	}
	return strings.Join(parts, "\n")
}

// Content is the text of a string or of a list of blocks; the API takes both.
type Content string

// UnmarshalJSON flattens blocks, and the blocks inside tool results.
func (c *Content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(c))
	}
	var blocks []struct {
		Text    Content `json:"text"`
		Content Content `json:"content"`
	}
	err := json.Unmarshal(data, &blocks)
	for _, block := range blocks {
		*c += block.Text + block.Content + "\n"
	}
	return err
}
