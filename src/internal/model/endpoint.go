package model

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/config"
)

const maxReplyBytes = 32 << 20

// service is what one section of the settings says about a server.
type service struct {
	section     string // summarizer or embeddings, for naming settings in errors
	url         string
	model       string
	keyVariable string
	timeout     time.Duration
}

func summarizerService(s config.Summarizer) service {
	return service{section: "summarizer", url: s.URL, model: s.Model, keyVariable: s.APIKeyEnv, timeout: timeout(s)}
}

// key is the API key that the settings allow to be spent, if any.
func (s service) key(env config.Env) (string, error) {
	if s.keyVariable == "" {
		return "", nil
	}
	key := strings.TrimSpace(env.Getenv(s.keyVariable))
	if key != "" {
		return key, nil
	}
	// The name is not repeated: users paste the key itself here.
	return "", &Error{
		Cause: "the variable that " + s.section + ".api_key_env names is not set",
		Next:  "give a variable's name there, not a key, and export it before starting Claude Code",
	}
}

// endpoint is a server that takes and gives JSON.
type endpoint struct {
	service
	base   *url.URL
	apiKey string
	now    func() time.Time
}

func newEndpoint(env config.Env, s service) (endpoint, error) {
	if !strings.Contains(s.url, "://") {
		s.url = "http://" + s.url
	}
	base, err := url.Parse(s.url)
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return endpoint{}, &Error{Cause: "the model's address is not an http or https URL", Next: "correct " + s.section + ".url"}
	}
	base.Path = strings.TrimRight(base.Path, "/")
	key, err := s.key(env)
	return endpoint{service: s, base: base, apiKey: key, now: env.Now}, err
}

// IsLocal reports whether the server runs on this machine.
func (e endpoint) IsLocal() bool { return isLoopback(e.base.Hostname()) }

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

// trimPath drops the route from an address that was copied with it.
func (e endpoint) trimPath(routes ...string) {
	for _, route := range routes {
		e.base.Path = strings.TrimSuffix(e.base.Path, route)
	}
}

func (e endpoint) post(ctx context.Context, route string, question, answer any) error {
	body, err := json.Marshal(question)
	if err != nil {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, e.timeout)
	defer cancel()
	req, err := http.NewRequestWithContext(limited, http.MethodPost, e.base.JoinPath(route).String(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", "application/json")
	if e.apiKey != "" {
		req.Header.Set("Authorization", "Bearer "+e.apiKey)
	}
	// The user's text goes to the address in the settings and to no other.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	resp, err := client.Do(req)
	if err == nil {
		defer resp.Body.Close()
		body, err = io.ReadAll(io.LimitReader(resp.Body, maxReplyBytes))
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return &Error{Cause: "stopped waiting for " + e.base.Host, Retry: true}
	case err != nil && limited.Err() != nil:
		return timedOut(e.base.Host, e.timeout)
	case err != nil:
		wrapped, ok := errors.AsType[*url.Error](err)
		if ok {
			err = wrapped.Err // without the URL, whose query may hold a key
		}
		return &Error{
			Cause: fmt.Sprintf("cannot reach %s: %v", e.base.Host, err),
			Next:  "start the server, or correct " + e.section + ".url",
			Retry: true,
		}
	case resp.StatusCode != http.StatusOK:
		return e.refusal(resp, body)
	case json.Unmarshal(body, answer) != nil:
		return e.strange()
	}
	return nil
}

func (e endpoint) strange() *Error {
	return &Error{
		Cause: e.base.Host + " did not answer in its API's format",
		Next:  "check " + e.section + ".url and " + e.section + ".provider",
	}
}

const addCredit = "add credit to the account, or choose another provider"

func (e endpoint) refusal(resp *http.Response, body []byte) *Error {
	said, status := readComplaint(body), resp.StatusCode
	if e.apiKey != "" {
		said.Message = strings.ReplaceAll(said.Message, e.apiKey, "[key]")
	}
	cause := fmt.Sprintf("%s answered %d: %s", e.base.Host, status, memory.Clip(memory.OneLine(said.Message), 200))
	cause = strings.TrimSuffix(cause, ": ")
	after := retryAfter(resp.Header.Get("Retry-After"), e.now())
	noCredit := status == http.StatusPaymentRequired || said.aboutQuota()
	if e.section == "summarizer" && (noCredit || status == http.StatusTooManyRequests) {
		failure := limited(cause, cmp.Or(after, usualRest))
		if noCredit {
			failure.Next = addCredit
		}
		return failure
	}
	if status == http.StatusRequestEntityTooLarge || status != http.StatusTooManyRequests && said.aboutLength() {
		failure := tooLong(cause, largerContext)
		failure.Context = said.Context
		return failure
	}
	failure := &Error{Cause: cause, Retry: transient(status), After: after, status: status}
	switch {
	case noCredit:
		failure.Retry, failure.Next = false, addCredit
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		failure.Next = "set " + e.section + ".api_key_env to the name of a variable that holds a valid key"
	case !failure.Retry:
		failure.Next = "check " + e.section + ".url and " + e.section + ".model"
	}
	return failure
}

// A complaint is the body of a server's refusal.
type complaint struct {
	Message string
	Type    string
	Code    json.RawMessage // a string at OpenAI, a number elsewhere
	Context int             `json:"n_ctx"` // llama.cpp's context size
}

// readComplaint reads an error body: Ollama's holds a string, OpenAI's an object.
func readComplaint(body []byte) complaint {
	var plain struct{ Error string }
	if json.Unmarshal(body, &plain) == nil && plain.Error != "" {
		return complaint{Message: plain.Error}
	}
	var nested struct{ Error complaint }
	_ = json.Unmarshal(body, &nested) // a proxy's error page says no more than its status
	return nested.Error
}

func (c complaint) aboutQuota() bool {
	return string(c.Code) == `"insufficient_quota"` || c.Type == "insufficient_quota"
}

// lengthPhrases are how servers say that an input does not fit, whatever status they give it.
var lengthPhrases = []string{
	"context_length_exceeded",   // OpenAI
	"exceed_context_size_error", // llama.cpp, for a prompt
	"too large to process",      // llama.cpp, with status 500, for a text to embed
	"context length", "context size", "context window",
}

func (c complaint) aboutLength() bool {
	said := strings.ToLower(c.Message + " " + c.Type + " " + string(c.Code))
	return slices.ContainsFunc(lengthPhrases, func(phrase string) bool { return strings.Contains(said, phrase) })
}

// checked refuses vectors that could not be compared or matched to their texts.
func (e endpoint) checked(vectors [][]float32, texts int) ([][]float32, error) {
	uneven := func(v []float32) bool { return len(v) == 0 || len(v) != len(vectors[0]) }
	if len(vectors) != texts || slices.ContainsFunc(vectors, uneven) {
		return nil, &Error{
			Cause: e.base.Host + " did not return one vector of equal length for each text",
			Next:  "check that embeddings.model is an embedding model",
		}
	}
	return vectors, nil
}

// embedding asks for vectors, which both APIs spell alike.
type embedding struct {
	Model     string          `json:"model"`
	Input     []string        `json:"input"`
	KeepAlive json.RawMessage `json:"keep_alive,omitempty"` // only Ollama's
}

// message is a chat message, which both APIs spell alike.
type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

func (q Request) messages() []message {
	return []message{{"system", q.instructions()}, {"user", q.Prompt}}
}
