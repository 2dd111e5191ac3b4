package model

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"
)

// Error is a failed call, in words for the user.
type Error struct {
	Cause string
	Next  string // what the user can do about it
	// Retry says that the same call may succeed later with nothing changed,
	// and After how long the server asked to be left alone.
	Retry bool
	After time.Duration
	// Limit says that an allowance is used up, or that more calls could be billed unasked.
	// Retry is then true, and After is the time until the reset: an hour if unknown, and at most eight days.
	Limit bool
	// BadAnswer says that the provider works but this input got no usable
	// answer, so other inputs are still worth sending.
	BadAnswer bool
	// TooLong marks a bad answer whose input did not fit. Context is how many tokens do, if the server said.
	TooLong bool
	Context int

	status int
	none   bool
}

func (e *Error) Error() string {
	if e.Next == "" {
		return e.Cause
	}
	return e.Cause + "; " + e.Next
}

// Is makes errors.Is recognise ErrNone.
func (e *Error) Is(target error) bool { return e.none && target == ErrNone }

// Rejected reports whether the server refused the request's content, as opposed to its credentials.
func (e *Error) Rejected() bool {
	return e.BadAnswer || e.status == http.StatusBadRequest || e.status == http.StatusUnprocessableEntity
}

// Explain returns the *Error in err, or a final one with err's words.
func Explain(err error) *Error {
	e, ok := errors.AsType[*Error](err)
	if ok {
		return e
	}
	return &Error{Cause: err.Error()}
}

// BadAnswer is the error for an answer that cannot be used. cause must not
// quote the answer, since errors are stored and logged.
func BadAnswer(cause string) *Error {
	return &Error{Cause: cause, Next: "if this goes on, choose another summarizer.model", BadAnswer: true}
}

const largerContext = "give the server a larger context, or choose a model that has one"

func tooLong(cause, next string) *Error {
	return &Error{Cause: cause, Next: next, BadAnswer: true, TooLong: true}
}

// formRefused reports whether a server may have turned a request down, at no
// cost, only for an option in it, such as a schema to enforce.
func formRefused(err error) bool {
	if err == nil {
		return false
	}
	failure := Explain(err)
	return !failure.BadAnswer && failure.Rejected()
}

func timedOut(who string, limit time.Duration) *Error {
	return &Error{
		Cause: fmt.Sprintf("%s timed out: no answer within %s", who, limit),
		Next:  "raise summarizer.timeout_seconds, or choose a smaller model",
		Retry: true,
	}
}

func transient(status int) bool {
	return status == http.StatusRequestTimeout || status == http.StatusTooManyRequests ||
		status >= http.StatusInternalServerError && status != http.StatusNotImplemented
}

// retryAfter reads a Retry-After header, which holds seconds or a date.
func retryAfter(header string, now time.Time) time.Duration {
	seconds, err := strconv.ParseFloat(header, 64)
	if err == nil && seconds > 0 {
		return time.Duration(min(seconds, longestRest.Seconds()) * float64(time.Second))
	}
	at, err := http.ParseTime(header)
	if err == nil {
		return min(max(at.Sub(now), 0), longestRest)
	}
	return 0
}
