package curate

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/goccy/go-json"

	"carryover/src/internal/agent"
	"carryover/src/internal/agent/known"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/secret"
	"carryover/src/internal/session"
	"carryover/src/internal/store"
	"carryover/src/internal/worker/queue"
)

// Typed lists what a prompt asks to have remembered. In manual mode, where
// transcripts are not read, this is how that request is still met.
func Typed(prompt, sessionID, agent string) (requests []Request) {
	if secret.IsDump(prompt) {
		return nil
	}
	said, _ := session.Statements(secret.Redact(prompt))
	for _, s := range said {
		request := Request{Text: s.Text, Kind: s.Kind, Source: memory.ByUser, Files: s.Files, Session: sessionID, Agent: agent}
		requests = append(requests, request)
	}
	return requests
}

// RememberAll stores the requests that may be stored.
func RememberAll(w *workspace.Workspace, requests []Request) error {
	for _, r := range requests {
		_, err := Remember(w, r)
		if err != nil && !errors.Is(err, store.ErrRefused) && !errors.Is(err, workspace.ErrNotRecording) {
			return err
		}
	}
	return nil
}

// TypedJob is a job to store what Typed found.
func TypedJob(w *workspace.Workspace, requests []Request) queue.Job {
	job := w.Job(queue.JobTyped)
	job.Detail, _ = json.Marshal(requests)
	job.Key = string(job.Detail)
	return job
}

// RememberQueued runs a TypedJob.
func RememberQueued(w *workspace.Workspace, job queue.Job) error {
	var requests []Request
	if err := json.Unmarshal(job.Detail, &requests); err != nil {
		return fmt.Errorf("read the job: %w", err)
	}
	return RememberAll(w, requests)
}

// unattributed are the requests of a prompt that the client will write down, with who sent it, after the offset From.
type unattributed struct {
	Requests []Request `json:"requests"`
	From     int64     `json:"from"`
}

// UnattributedJob is a job to store what Typed found, if the transcript shows that a person sent it.
func UnattributedJob(w *workspace.Workspace, requests []Request, transcript string) queue.Job {
	job := w.Job(queue.JobUnattributed)
	job.Transcript = transcript
	job.Detail, _ = json.Marshal(unattributed{requests, max(0, agent.Size(transcript))}) // texts always encode
	job.Key = string(job.Detail)
	return job
}

// RememberIfTyped runs an UnattributedJob. It waits for the prompt's record, which comes
// late if the agent was busy, and never if the user took the prompt back.
func RememberIfTyped(w *workspace.Workspace, job queue.Job) error {
	var prompt unattributed
	if err := json.Unmarshal(job.Detail, &prompt); err != nil {
		return fmt.Errorf("read the job: %w", err)
	}
	recorded, byPerson, err := prompt.find(job.Transcript)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("find who sent a prompt: %w", err)
	}
	now := w.Env.Now()
	waited := now.Sub(job.Queued)
	switch {
	case byPerson:
		return RememberAll(w, prompt.Requests)
	case recorded, waited > 24*time.Hour:
		return nil
	case waited > 5*time.Minute: // a later hook wakes the worker
		return &queue.Pause{Until: now.Add(time.Minute)}
	}
	return &queue.Pause{Until: now.Add(min(waited+100*time.Millisecond, 2*time.Second))}
}

func (u unattributed) find(path string) (recorded, byPerson bool, err error) {
	from := agent.Position{Resume: min(u.From, max(0, agent.Size(path)))}
	for e, err := range agent.Events(known.For(path), path, from) {
		if err != nil {
			return false, false, err
		}
		if e.Kind != agent.Prompt && e.Kind != agent.Notice {
			continue
		}
		if slices.EqualFunc(Typed(e.Text, "", ""), u.Requests, func(a, b Request) bool { return a.Text == b.Text }) {
			return true, e.Kind == agent.Prompt && !e.Headless, nil
		}
	}
	return false, false, nil
}
