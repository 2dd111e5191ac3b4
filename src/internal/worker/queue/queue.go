// Package queue runs slow jobs in a detached process that exits when its
// queue is empty. The queue is a folder of files, so a hook can add to it
// while a database is locked, and a job survives a crash.
package queue

import (
	"cmp"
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

func (j Job) write(path string) error { return textfile.WriteJSON(path, j) }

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
		// A file that names another lane, or none, is not a job of ours.
		if textfile.ReadJSON(job.path, &job) && job.Lane == lane {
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

// Kind names a kind of work for the worker.
type Kind string

// The kinds of job.
const (
	JobLearn    Kind = "learn"
	JobEnd      Kind = "end"      // a session's last lines, and what follows its end
	JobStep     Kind = "step"     // a command that a hook could not store in time
	JobCatchUp  Kind = "catch-up" // the tails of sessions that were not seen to end
	JobTyped    Kind = "typed"    // a request to remember that a hook could not store in time
	JobAcross   Kind = "across"   // what only several sessions together show
	JobMend     Kind = "mend"
	JobHistory  Kind = "history"
	JobUpkeep   Kind = "upkeep"
	JobCheck    Kind = "check" // what entries cite, against a checkout
	JobSync     Kind = "sync"
	JobGraph    Kind = "graph"
	JobJournal  Kind = "journal"
	JobRelearn  Kind = "relearn"
	JobExclude  Kind = "exclude"  // the sessions that a new exclude entry covers
	JobShared   Kind = "shared"   // more shared files than a hook reads
	JobSeparate Kind = "separate" // the sessions of a project that has split in two

	JobUnattributed Kind = "unattributed" // a request to remember that may not be a person's

	JobSummarize Kind = "summarize"
	JobEmbed     Kind = "embed"
)

// Lane is the lane in which jobs of this kind wait.
func (k Kind) Lane() Lane {
	switch k {
	case JobHistory, JobSync, JobUpkeep, JobCheck, JobGraph, JobSeparate, JobRelearn, JobExclude:
		return Slow
	case JobSummarize, JobEmbed:
		return Model
	}
	return Quick
}
