// Package queue runs slow jobs in a detached process that exits when its
// queue is empty. The queue is a folder of files, so a hook can add to it
// while a database is locked, and a job survives a crash.
package queue

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/textfile"
)

// Lane separates jobs so that a slow one never holds up a quick one. Each lane
// has at most one worker.
type Lane string

// The lanes.
const (
	Quick Lane = "quick" // learning, the journal
	Slow  Lane = "slow"  // history, backups, the vault's graph
	Model Lane = "model" // anything that waits for a model
)

// Lanes lists every lane, in the order in which their work depends on each other.
var Lanes = []Lane{Quick, Slow, Model}

// Job is one piece of work. Jobs must be safe to run twice.
type Job struct {
	Lane Lane `json:"lane"`
	Kind Kind `json:"kind"`
	// Key tells jobs of one kind apart: a second job with the same key
	// replaces one that is still waiting.
	Key        string `json:"key"`
	Dir        string `json:"dir"`
	Project    string `json:"project"`
	Session    string `json:"session,omitempty"`
	Transcript string `json:"transcript,omitempty"`
	// Variables are carryover's own, as they were in the session that asked.
	Variables map[string]string `json:"variables,omitempty"`
	// Detail is for the job's kind to define. It must be redacted.
	Detail json.RawMessage `json:"detail,omitempty"`

	Queued    time.Time `json:"queued"`
	Attempts  int       `json:"attempts,omitempty"`
	NotBefore time.Time `json:"not_before,omitzero"`
	LastError string    `json:"last_error,omitempty"`

	path string
}

const (
	waiting = ".job"
	running = ".running"
)

func laneDir(env config.Env, lane Lane) string {
	return filepath.Join(env.DataDir(), "queue", string(lane))
}

func (j Job) file(env config.Env, state string) string {
	return filepath.Join(laneDir(env, j.Lane), string(j.Kind)+"-"+memory.NewID(j.Key)+state)
}

func (j Job) write(path string) error {
	content, err := json.Marshal(j)
	if err != nil {
		return fmt.Errorf("encode a %s job: %w", j.Kind, err)
	}
	return textfile.Write(path, content)
}

// Enqueue adds a job. Start or Drain runs it.
func Enqueue(env config.Env, job Job) error {
	job.Queued = env.Now()
	return job.write(job.file(env, waiting))
}

// Pending lists a lane's unfinished jobs, oldest first.
func Pending(env config.Env, lane Lane) []Job {
	dir := laneDir(env, lane)
	entries, _ := os.ReadDir(dir)
	var jobs []Job
	for _, e := range entries {
		if !strings.HasSuffix(e.Name(), waiting) && !strings.HasSuffix(e.Name(), running) {
			continue
		}
		job := Job{path: filepath.Join(dir, e.Name())}
		content, err := os.ReadFile(job.path)
		// A file that names another lane, or none, is not a job of ours.
		if err == nil && json.Unmarshal(content, &job) == nil && job.Lane == lane {
			jobs = append(jobs, job)
		}
	}
	slices.SortFunc(jobs, func(a, b Job) int { return cmp.Or(a.Queued.Compare(b.Queued), cmp.Compare(a.path, b.path)) })
	return jobs
}

// Due lists a lane's jobs that are not waiting out a pause.
func Due(env config.Env, lane Lane) []Job {
	now := env.Now()
	return slices.DeleteFunc(Pending(env, lane), func(j Job) bool { return j.NotBefore.After(now) })
}

// Cancel removes the unfinished jobs that match. One that is running is told to stop.
func Cancel(env config.Env, match func(Job) bool) {
	for _, lane := range Lanes {
		for _, job := range Pending(env, lane) {
			if match(job) {
				_ = os.Remove(job.path) // a worker may have just finished it
			}
		}
	}
}
