package ops

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/goccy/go-json"

	"carryover/src/internal/config"
	"carryover/src/internal/distill"
	"carryover/src/internal/logs"
	"carryover/src/internal/project"
	"carryover/src/internal/secret"
	"carryover/src/internal/worker"
)

// JobKind names a kind of work for the worker.
type JobKind string

// The kinds of job.
const (
	JobLearn   JobKind = "learn"
	JobEnd     JobKind = "end"      // a session's last lines, and what follows its end
	JobStep    JobKind = "step"     // a command that a hook could not store in time
	JobCatchUp JobKind = "catch-up" // the tails of sessions that were not seen to end
	JobTyped   JobKind = "typed"    // a request to remember that a hook could not store in time
	JobMend    JobKind = "mend"
	JobHistory JobKind = "history"
	JobUpkeep  JobKind = "upkeep"
	JobGraph   JobKind = "graph"
	JobJournal JobKind = "journal"

	JobSummarize JobKind = "summarize"
	JobDigest    JobKind = "digest" // summarize, but only full pieces
	JobEmbed     JobKind = "embed"
)

func (k JobKind) lane() worker.Lane {
	switch k {
	case JobHistory, JobUpkeep, JobGraph:
		return worker.Slow
	case JobSummarize, JobDigest, JobEmbed:
		return worker.Model
	}
	return worker.Quick
}

// Job is a job of the given kind for this project, under this session's variables.
func (w *Workspace) Job(kind JobKind) worker.Job {
	job := worker.Job{Lane: kind.lane(), Kind: string(kind), Key: w.Project.ID, Project: w.Project.ID, Dir: w.Project.Spelled, Variables: map[string]string{}}
	for _, pair := range w.Env.Environ() {
		if name, value, _ := strings.Cut(pair, "="); perSession(name) && !secret.Holds(value) {
			job.Variables[name] = value
		}
	}
	return job
}

// perSession reports whether a variable is a setting that one session can have
// and the session that started the worker not.
func perSession(name string) bool {
	if name == "DISABLE_AUTO_COMPRESSION" || name == "CARRYOVER_PROJECT_NAME" || name == "CLAUDE_MEM_PROJECT_NAME" {
		return true
	}
	if strings.HasPrefix(name, "CARRYOVER_") {
		for _, key := range new(config.Settings).Keys() {
			if key.Variable() == name {
				return true
			}
		}
	}
	return false
}

// LearnJob is a job about the transcript of a session that started in dir.
func (w *Workspace) LearnJob(kind JobKind, transcript, dir string) worker.Job {
	job := w.Job(kind)
	job.Key, job.Transcript, job.Dir = transcript, transcript, dir
	return job
}

// StepJob is a job to store a step.
func (w *Workspace) StepJob(step distill.Step) worker.Job {
	job := w.Job(JobStep)
	job.Key, job.Session = step.ID, step.Session
	job.Detail, _ = json.Marshal(step)
	return job
}

// Later queues a job and sees that a worker runs it.
func (w *Workspace) Later(job worker.Job) error {
	if err := worker.Enqueue(w.Env, job); err != nil {
		return err
	}
	return worker.Start(w.Env, job.Lane)
}

// WakeWorkers starts a worker for each lane that has jobs due, such as those a
// crash left behind.
func (w *Workspace) WakeWorkers() (err error) {
	for _, lane := range worker.Lanes {
		if len(worker.Due(w.Env, lane)) > 0 {
			err = errors.Join(err, worker.Start(w.Env, lane))
		}
	}
	return err
}

// Work runs the jobs of the given lanes, and returns how many were done.
func Work(env config.Env, foreground bool, lanes ...worker.Lane) (done int, err error) {
	runner := worker.Runner{Env: env, Log: logs.New(env), Foreground: foreground, Do: func(ctx context.Context, job worker.Job) error {
		w := forJob(env, job)
		defer w.Close()
		return w.Mending(func() error { return w.do(ctx, job) })
	}}
	for _, lane := range lanes {
		n, failed := runner.Drain(lane)
		done, err = done+n, errors.Join(err, failed)
	}
	return done, err
}

func forJob(env config.Env, job worker.Job) *Workspace {
	inherited := env.Getenv
	env.Getenv = func(name string) string {
		// A value that holds a secret is never queued, so the worker's own stands in.
		if value, queued := job.Variables[name]; queued || perSession(name) && !secret.Holds(inherited(name)) {
			return value
		}
		return inherited(name)
	}
	registry := project.Load(env)
	p := projectAt(env, registry, job.Dir)
	if p.ID != job.Project {
		if known, err := registry.Find(job.Project); err == nil {
			p = known // its folder has gone or moved since
		}
	}
	return newWorkspace(env, registry, p, Patient)
}

func (w *Workspace) do(ctx context.Context, job worker.Job) error {
	switch kind := JobKind(job.Kind); kind {
	case JobMend:
		return w.Mend()
	case JobGraph:
		return w.track(AreaGraph, "the vault's graph could not be built", w.buildGraph(ctx))
	case JobJournal:
		return w.track(AreaJournal, "the journal could not be written", w.appendJournal(job))
	case JobUpkeep:
		return w.track(AreaBackup, "the backup failed", w.Upkeep())
	case JobSummarize, JobDigest:
		return w.summarizeJob(ctx, job)
	case JobEmbed:
		return w.retry(job, AreaEmbeddings, "new memories are found by their words alone", w.Embed(ctx))
	case JobTyped:
		return w.track(AreaCapture, "remembering failed", w.rememberQueued(job))
	case JobLearn, JobEnd, JobCatchUp, JobStep, JobHistory:
		if !w.Learns() {
			return nil
		}
		return w.track(AreaCapture, "learning failed", w.capture(kind, job))
	}
	return fmt.Errorf("unknown kind of job %q; a newer carryover may have queued it", job.Kind)
}

func (w *Workspace) capture(kind JobKind, job worker.Job) error {
	switch kind {
	case JobHistory:
		return w.learnHistory()
	case JobCatchUp:
		return w.catchUpAll()
	case JobStep:
		var step distill.Step
		if err := json.Unmarshal(job.Detail, &step); err != nil {
			return err
		}
		return w.LearnStep(step)
	}
	if err := w.learnRest(job.Transcript, job.Dir, kind == JobLearn); err != nil || kind == JobLearn {
		return err
	}
	return w.endSession(job.Transcript, job.Dir)
}

// track records a failure as trouble in its area, and a success as its end.
func (w *Workspace) track(area, what string, err error) error {
	if err == nil {
		w.Log.Resolve(area, w.Project.ID)
	} else {
		w.Notify(area, what+": "+Explain(err)+".")
	}
	return err
}
