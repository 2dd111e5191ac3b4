package model

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
)

// stream gathers what `claude --print --output-format stream-json --verbose` prints, one event a line.
type stream struct {
	now       func() time.Time
	billLogin bool

	result result
	limit  *Error
	rest   time.Duration
}

// read takes in a line, and reports whether the client may go on.
func (s *stream) read(line []byte) bool {
	var event struct {
		Type    string    `json:"type"`
		Limits  rateLimit `json:"rate_limit_info"`
		Message struct {
			Usage tokens `json:"usage"`
		} `json:"message"`
	}
	if json.Unmarshal(line, &event) != nil {
		return true
	}
	switch event.Type {
	case "assistant":
		s.result.Usage = event.Message.Usage // a client that is stopped prints no result
	case "rate_limit_event":
		s.limit = event.Limits.reached(s.now(), s.billLogin)
		s.rest = max(s.rest, event.Limits.rest(s.now()))
	case "result":
		var whole result
		if json.Unmarshal(line, &whole) == nil {
			s.result = whole
		}
	}
	return s.limit == nil
}

// answer is the JSON object that the model gave, once the client has ended.
func (s *stream) answer(printed output) ([]byte, error) {
	if s.limit != nil {
		return nil, s.limit
	}
	if s.result.Type != "" {
		return s.result.answer(s.now())
	}
	prose := printed.prose()
	if i := slices.IndexFunc(prose, saysLimit); i >= 0 {
		return nil, limitFromProse(prose[i], s.now())
	}
	// A wrapper may print the result alone, over several lines.
	var whole result
	if printed.decode(&whole) != nil || whole.Type != "result" {
		return nil, printed.failure
	}
	s.result = whole
	return whole.answer(s.now())
}

// result is the last event.
type result struct {
	Type       string  `json:"type"`
	IsError    bool    `json:"is_error"`
	Status     int     `json:"api_error_status"`
	StopReason string  `json:"stop_reason"`
	Text       string  `json:"result"`
	CostUSD    float64 `json:"total_cost_usd"`
	Usage      tokens  `json:"usage"`
}

type tokens struct {
	Input      int `json:"input_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
	CacheRead  int `json:"cache_read_input_tokens"`
	Output     int `json:"output_tokens"`
}

func (r result) usage() Usage {
	return Usage{r.Usage.Input + r.Usage.CacheWrite + r.Usage.CacheRead, r.Usage.Output, r.CostUSD}
}

func (r result) answer(now time.Time) ([]byte, error) {
	switch {
	case r.Status == http.StatusTooManyRequests || saysLimit(r.Text):
		return nil, limitFromProse(r.Text, now)
	case r.StopReason == "refusal":
		return nil, BadAnswer("the model refused to answer")
	case r.IsError:
		return nil, r.failure()
	}
	return object(r.Text)
}

// foundNoLogin reports whether the client gave up for want of a login, without a server having refused one.
func (r result) foundNoLogin() bool {
	return r.IsError && r.Status == 0 && strings.Contains(r.Text, "Not logged in")
}

func (r result) failure() *Error {
	failure := &Error{Cause: "the Claude Code client failed: " + memory.Clip(memory.OneLine(r.Text), 200), status: r.Status}
	switch {
	case r.Status == http.StatusUnauthorized || r.Status == http.StatusForbidden || strings.Contains(r.Text, "/login"):
		failure.Next = "run `claude auth login`"
	case r.Status == 0 || transient(r.Status):
		failure.Retry = true
	default:
		failure.Next = "check summarizer.model"
	}
	return failure
}

// rateLimit is the state of the plan after a request. Its own window is the one closest to its limit.
type rateLimit struct {
	Status       string            `json:"status"`
	Used         float64           `json:"utilization"`
	ResetsAt     int64             `json:"resetsAt"`
	UsingOverage bool              `json:"isUsingOverage"`
	OverageInUse bool              `json:"overageInUse"` // credits pay although the plan has room, as for some models
	Windows      map[string]window `json:"unifiedWindows"`
}

// window is a span of five hours or a week, and the share of its allowance that is used.
type window struct {
	Used     float64 `json:"utilization"`
	ResetsAt int64   `json:"resetsAt"`
}

// reached returns the limit that calls have run into, if any.
func (r rateLimit) reached(now time.Time, billLogin bool) *Error {
	rest := restUntil(time.Unix(r.ResetsAt, 0), now)
	credits := r.UsingOverage || r.OverageInUse
	switch {
	case credits && !billLogin:
		return limited("the Claude plan does not cover more calls, and one was paid with usage credits", rest)
	case !credits && r.Status == "rejected":
		return limited("the Claude plan's limit is reached", rest)
	}
	return nil
}

// rest is how long to make no call, so that the end of an allowance is left to the user.
func (r rateLimit) rest(now time.Time) (rest time.Duration) {
	// The client also warns of a fast pace, from a quarter of a week's allowance on. That limit is not near.
	const worthHeeding = 0.75
	onlyPace := r.Used > 0 && r.Used < worthHeeding
	if r.Status == "allowed_warning" && !onlyPace {
		rest = restUntil(time.Unix(r.ResetsAt, 0), now)
	}
	for name, w := range r.Windows {
		if w.Used >= nearlyFull && (name == "five_hour" || name == "seven_day") {
			rest = max(rest, restUntil(time.Unix(w.ResetsAt, 0), now))
		}
	}
	return rest
}
