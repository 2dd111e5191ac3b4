package web

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"
	_ "time/tzdata" // a container may have no zones of its own

	"github.com/goccy/go-json"

	"carryover/src/internal/curate"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search"
	"carryover/src/internal/secret"
	"carryover/src/internal/store"
	"carryover/src/internal/store/sqlite"
	"carryover/src/internal/vault/notes"
)

// maxBody holds the longest memory with all its files, however JSON escapes them.
const maxBody = 1 << 20

func (v *Viewer) routeAPI(mux *http.ServeMux) {
	mux.Handle("GET /api/projects", answer(v, v.projects))
	mux.Handle("GET /api/playbook", answer(v, func(c *call) (search.Playbook, error) { return search.ReadPlaybook(c.Workspace) }))
	mux.Handle("GET /api/memories", answer(v, listMemories))
	mux.Handle("GET /api/memory", answer(v, showMemory))
	mux.Handle("POST /api/memory/edit", answer(v, editMemory))
	mux.Handle("POST /api/memory/personal", answer(v, makePersonal))
	mux.Handle("POST /api/memory/share", answer(v, shareMemory))
	mux.Handle("POST /api/memory/forget", answer(v, forgetMemory))
	mux.Handle("POST /api/memories/dismiss", answer(v, forMany(curate.Dismiss)))
	mux.Handle("POST /api/memories/restore", answer(v, forMany(curate.Restore)))
	mux.Handle("POST /api/memories/pin", answer(v, forMany(pinning(true))))
	mux.Handle("POST /api/memories/unpin", answer(v, forMany(pinning(false))))
	mux.Handle("POST /api/memories/forget", answer(v, forMany(forgetting)))
	mux.Handle("GET /api/review", answer(v, review))
	mux.Handle("POST /api/review/settle", answer(v, settleConflict))
	mux.Handle("POST /api/review/keep", answer(v, keepMemory))
	mux.Handle("POST /api/review/guard", answer(v, decideGuard(true)))
	mux.Handle("POST /api/review/no-guard", answer(v, decideGuard(false)))
	mux.Handle("GET /api/activity", answer(v, activity))
	mux.Handle("GET /api/activity/sessions", answer(v, activeSessions))
	mux.Handle("GET /api/score", answer(v, score))
	mux.Handle("POST /api/refresh", answer(v, refresh))
	mux.Handle("GET /api/timeline", answer(v, timeline))
	mux.Handle("GET /api/pack", answer(v, pack))
	mux.Handle("POST /api/recall", answer(v, tryPrompt))
	mux.Handle("GET /api/cost", answer(v, cost))
	mux.Handle("GET /api/graph", answer(v, graphOverview))
	mux.Handle("GET /api/graph/node", answer(v, graphNode))
	mux.Handle("GET /api/graph/search", answer(v, graphSearch))
	mux.Handle("GET /api/graph/matches", answer(v, graphMatches))
	mux.Handle("POST /api/graph/build", answer(v, graphBuild))
}

// call is one request, with its project open.
type call struct {
	*workspace.Workspace
	request  *http.Request
	warnings []string
	// invalid is the first number that was out of range. It is the request's answer, whatever the operation returns.
	invalid error
}

// answer runs an operation in the request's project and sends its result as JSON.
func answer[T any](v *Viewer, operation func(*call) (T, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		opened, err := v.open(r.URL.Query().Get("project"))
		if err != nil {
			fail(w, problemOf(err))
			return
		}
		r.Body = http.MaxBytesReader(w, r.Body, maxBody)
		c := &call{Workspace: opened, request: r, warnings: []string{}}
		c.Warn = func(message string) { c.warnings = append(c.warnings, secret.Redact(message)) }
		result, err := operation(c)
		if err := errors.Join(c.invalid, err, c.Close()); err != nil {
			fail(w, problemOf(err))
			return
		}
		send(w, http.StatusOK, result)
	})
}

func (c *call) param(name string) string { return c.request.URL.Query().Get(name) }

// number reads a parameter that must lie between least and most. It is for operations that change nothing, since they go on.
func (c *call) number(name string, usual, least, most int) int {
	n, err := strconv.Atoi(cmp.Or(c.param(name), strconv.Itoa(usual)))
	if err != nil || n < least || n > most {
		c.invalid = cmp.Or(c.invalid, badRequest("%s must be a number from %d to %d", name, least, most))
		return usual
	}
	return n
}

// page reads which part of a list is wanted.
func (c *call) page(usual int) (limit, offset int) {
	return c.number("limit", usual, 1, 200), c.number("offset", 0, 0, 100_000_000)
}

// pageOf cuts a page out of a whole list.
func pageOf[T any](all []T, limit, offset int) []T {
	return all[min(offset, len(all)):min(offset+limit, len(all))]
}

// useReadersDays counts days in the browser's time zone, which is not this machine's over SSH or in a container.
// A zone that is not known here leaves this machine's.
func (c *call) useReadersDays() {
	name := c.request.Header.Get("Time-Zone")
	zone, err := time.LoadLocation(name)
	if name == "" || err != nil {
		return
	}
	now := c.Env.Now
	c.Env.Now = func() time.Time { return now().In(zone) }
}

func (c *call) body(into any) error {
	content, err := io.ReadAll(c.request.Body)
	_, large := errors.AsType[*http.MaxBytesError](err)
	if large {
		return problem{http.StatusRequestEntityTooLarge, "too_large", "that is more than a megabyte of text; shorten it"}
	}
	if err == nil {
		decoder := json.NewDecoder(bytes.NewReader(content))
		decoder.DisallowUnknownFields()
		err = decoder.Decode(into)
	}
	if err != nil {
		return badRequest("the body is not the JSON that this route takes: %v", err)
	}
	return nil
}

// problem is a failure as the API tells it.
type problem struct {
	status  int
	Code    string `json:"code"`
	Message string `json:"error"`
}

func (p problem) Error() string { return p.Message }

func badRequest(format string, args ...any) error {
	return problem{http.StatusBadRequest, "bad_request", fmt.Sprintf(format, args...)}
}

func problemOf(err error) problem {
	p, ok := errors.AsType[problem](err)
	if ok {
		return p
	}
	message := workspace.Explain(err)
	switch {
	case errors.Is(err, search.ErrBadQuery):
		return problem{http.StatusBadRequest, "bad_request", message}
	case errors.Is(err, store.ErrNotFound):
		return problem{http.StatusNotFound, "not_found", message}
	case errors.Is(err, notes.ErrNoVault):
		return problem{http.StatusNotFound, "no_vault", message}
	case errors.Is(err, notes.ErrNoGraph):
		return problem{http.StatusConflict, "no_graph", message}
	case errors.Is(err, curate.ErrConflict):
		return problem{http.StatusConflict, "conflict", message}
	case errors.Is(err, store.ErrRefused), errors.Is(err, workspace.ErrNotRecording):
		return problem{http.StatusUnprocessableEntity, "refused", message}
	case sqlite.Damaged(err):
		return problem{http.StatusInternalServerError, "failed", message + ". `carryover status` mends a damaged database"}
	default:
		return problem{http.StatusInternalServerError, "failed", message}
	}
}

func fail(w http.ResponseWriter, p problem) {
	p.Message = secret.Redact(p.Message)
	send(w, p.status, p)
}

func send(w http.ResponseWriter, status int, body any) {
	content, err := json.Marshal(body)
	if err != nil {
		fail(w, problemOf(err))
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(content, '\n')) // the browser has left
}
