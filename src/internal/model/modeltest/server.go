// Package modeltest has stand-ins for the model providers, for tests: servers
// on loopback that follow Ollama's and OpenAI's API documents, and a client.
package modeltest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/goccy/go-json"
)

// Reply scripts one answer. Its zero value is a success with an empty object.
type Reply struct {
	Text       string        // the model's words, or the error's message
	Status     int           // an HTTP error
	Code       string        // OpenAI's error code
	RetryAfter string        // the Retry-After header
	Delay      time.Duration // before the answer
	Refusal    bool
	CutOff     bool
	Empty      bool   // the model says nothing at all
	Body       string // sent as it is, in place of the API's format
}

// Call is a request that a server received.
type Call struct {
	Path          string
	Authorization string
	Body          string
	Model         string
	System        string
	Prompt        string
	Input         []string // the texts to embed
}

// Server is a mock provider, closed when the test ends.
type Server struct {
	URL string
	// Close takes the server down early.
	Close func()

	mu     sync.Mutex
	calls  []Call
	script []Reply
	answer func(Call) Reply
	embed  func(Call, string) []float32
}

// dialect is how one API spells its answers.
type dialect struct {
	chatPath, embedPath string
	chat                func(Call, Reply) any
	vectors             func(Call, [][]float32) any
	failure             func(Reply) any
}

// Owner closes a server when it is done with it, as a test does.
type Owner interface{ Cleanup(func()) }

func start(t Owner, d dialect) *Server {
	s := &Server{
		answer: func(Call) Reply { return Reply{} },
		embed:  func(_ Call, text string) []float32 { return WordVector(text, 64) },
	}
	routes := http.NewServeMux()
	for _, path := range []string{d.chatPath, d.embedPath} {
		routes.HandleFunc("POST "+path, func(w http.ResponseWriter, r *http.Request) { s.serve(d, w, r) })
	}
	server := httptest.NewServer(routes)
	s.URL, s.Close = server.URL, server.Close
	t.Cleanup(server.Close)
	return s
}

// Script queues replies for the next requests, of either kind.
func (s *Server) Script(replies ...Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = append(s.script, replies...)
}

// Answer sets how requests are answered once the script has run out.
func (s *Server) Answer(fn func(Call) Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answer = fn
}

// Embed sets how texts become vectors, in place of WordVector.
func (s *Server) Embed(fn func(call Call, text string) []float32) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.embed = fn
}

// Calls lists the requests so far.
func (s *Server) Calls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

func (s *Server) record(call Call) (Reply, func(Call, string) []float32) {
	s.mu.Lock()
	s.calls = append(s.calls, call)
	answer, embed := s.answer, s.embed
	if len(s.script) > 0 {
		next := s.script[0]
		answer, s.script = func(Call) Reply { return next }, s.script[1:]
	}
	s.mu.Unlock()
	return answer(call), embed
}

func (s *Server) serve(d dialect, w http.ResponseWriter, r *http.Request) {
	call, ok := read(r)
	reply, embed := s.record(call)
	if !ok {
		reply = Reply{Status: http.StatusBadRequest, Text: "the body must be JSON and name a model"}
	}
	select {
	case <-time.After(reply.Delay):
	case <-r.Context().Done():
		return
	}
	w.Header().Set("Content-Type", "application/json")
	if reply.RetryAfter != "" {
		w.Header().Set("Retry-After", reply.RetryAfter)
	}
	w.WriteHeader(max(reply.Status, http.StatusOK))
	var body any
	switch {
	case reply.Body != "":
		_, _ = io.WriteString(w, reply.Body)
		return
	case reply.Status > http.StatusOK:
		body = d.failure(reply)
	case call.Path == d.chatPath:
		if reply.Text == "" && !reply.Empty {
			reply.Text = "{}"
		}
		body = d.chat(call, reply)
	default:
		var vectors [][]float32
		for _, text := range call.Input {
			vectors = append(vectors, embed(call, text))
		}
		body = d.vectors(call, vectors)
	}
	_ = json.NewEncoder(w).Encode(body) // the client may have gone
}

func read(r *http.Request) (Call, bool) {
	var request struct {
		Model    string
		Input    []string
		Messages []struct{ Role, Content string }
	}
	body, err := io.ReadAll(r.Body)
	if err == nil {
		err = json.Unmarshal(body, &request)
	}
	call := Call{Path: r.URL.Path, Authorization: r.Header.Get("Authorization"), Body: string(body)}
	call.Model, call.Input = request.Model, request.Input
	for _, m := range request.Messages {
		if m.Role == "system" {
			call.System += m.Content
		} else {
			call.Prompt += m.Content
		}
	}
	return call, err == nil && call.Model != ""
}

// WordVector counts a text's words into buckets. Texts that share words come
// out close; it knows nothing of meaning.
func WordVector(text string, dimensions int) []float32 {
	vector := make([]float32, dimensions)
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		bucket := 0
		for _, r := range word {
			bucket = (bucket*31 + int(r)) % dimensions
		}
		vector[bucket]++
	}
	return vector
}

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
