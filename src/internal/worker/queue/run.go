package queue

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"carryover/src/internal/project/config"
	"carryover/src/internal/project/logs"
	"carryover/src/internal/project/textfile"
	"carryover/src/internal/secret"
)

const (
	// maxAttempts bounds the tries of a job that fails or kills its worker. What a
	// dropped job would have read stays behind its cursor for a later session.
	maxAttempts = 12
	// longestBackOff bounds the pause after a failure, which grows fourfold each time.
	longestBackOff = 6 * time.Hour
	// longestWait is the longest pause that a worker sits out rather than exits.
	longestWait = 5 * time.Second
	// cancelPoll is how often a running job's file is looked for.
	cancelPoll = 100 * time.Millisecond
)

var errQueue = errors.New("the queue cannot be written")

// Pause, returned by a job, keeps it from running again before Until. Without
// a Failure the job has only to wait its turn, and the attempt does not count.
type Pause struct {
	Until   time.Time
	Failure error
}

func (p *Pause) Error() string { return fmt.Sprint(p.Failure) }

// Runner works through a lane.
type Runner struct {
	Env config.Env
	Log *logs.Log
	// Do runs a job. Its context ends if the job is cancelled.
	Do func(context.Context, Job) error
	// Foreground waits for a running worker instead of leaving the lane to
	// it, and tries each job once, paused or not.
	Foreground bool
}

// Drain runs a lane's jobs until none is due. It returns how many succeeded,
// and the errors of those that failed.
func (r Runner) Drain(lane Lane) (done int, err error) {
	if r.Foreground && len(Pending(r.Env, lane)) > 0 {
		lock := laneLock(r.Env, lane)
		if err := lock.Lock(); err != nil {
			return 0, fmt.Errorf("wait for the worker: %w", err)
		}
		done, err = r.runAll(Pending(r.Env, lane), lock)
	}
	// Look at the queue again after each release of the lock: whoever added a job
	// while it was held saw a running worker, and started no other.
	for !errors.Is(err, errQueue) && r.awaitJob(lane) {
		lock := laneLock(r.Env, lane)
		mine, failure := lock.TryLock()
		if !mine {
			return done, errors.Join(err, failure)
		}
		n, failure := r.runAll(Due(r.Env, lane), lock)
		done += n
		err = errors.Join(err, failure)
	}
	return done, err
}

// awaitJob reports whether a job is due, after waiting for one that soon will be.
func (r Runner) awaitJob(lane Lane) bool {
	wait := longestWait
	for _, job := range Pending(r.Env, lane) {
		wait = min(wait, job.NotBefore.Sub(r.Env.Now()))
	}
	if wait <= 0 {
		return true
	}
	if wait == longestWait || r.Foreground {
		return false
	}
	time.Sleep(wait)
	return len(Pending(r.Env, lane)) > 0
}

// runAll runs jobs under the lane's lock, and then releases it.
func (r Runner) runAll(jobs []Job, lock *flock.Flock) (done int, err error) {
	for _, job := range jobs {
		failure := r.run(job)
		if failure == nil {
			done++
			continue
		}
		r.Log.Warn("job failed", "kind", job.Kind, "project", job.Project, "attempt", job.Attempts+1, "error", failure)
		err = errors.Join(err, fmt.Errorf("%s: %w", job.Kind, failure))
	}
	return done, errors.Join(err, lock.Close())
}

func queueError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", errQueue, err)
}

func (r Runner) run(job Job) error {
	// Renaming frees the waiting name for a request that comes while this runs.
	claimed := job.file(r.Env, running)
	err := os.Rename(job.path, claimed)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return queueError(err)
	}
	if job.Attempts >= maxAttempts {
		if err := os.Remove(claimed); err != nil {
			return queueError(err)
		}
		return fmt.Errorf("given up after %d attempts: %s", job.Attempts, job.LastError)
	}
	job.Attempts++
	if strings.HasSuffix(job.path, running) {
		// It has run before, so this attempt is counted first, in case it is this job that crashes the worker.
		if err := job.write(claimed); err != nil {
			return queueError(err)
		}
	}
	failure := r.runWhileQueued(job, claimed)
	switch {
	case !textfile.Exists(claimed):
		return nil // it was cancelled, and writing it back would undo that
	case failure == nil:
		return queueError(os.RemoveAll(claimed))
	}
	return r.postpone(job, claimed, failure)
}

// postpone writes a job back with the time of its next attempt. It returns the failure, unless the job only paused.
func (r Runner) postpone(job Job, file string, failure error) error {
	pause, paused := errors.AsType[*Pause](failure)
	if paused && pause.Failure == nil {
		job.Attempts--
		job.NotBefore = pause.Until
		return queueError(job.write(file))
	}
	backOff := min(time.Second<<(2*(job.Attempts-1)), longestBackOff)
	job.NotBefore = r.Env.Now().Add(backOff)
	if paused && pause.Until.After(job.NotBefore) {
		job.NotBefore = pause.Until
	}
	job.LastError = secret.Redact(failure.Error())
	return errors.Join(failure, queueError(job.write(file)))
}

// runWhileQueued runs a job for as long as its file is there, and turns a panic into an error.
func (r Runner) runWhileQueued(job Job, file string) (err error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() {
		for ctx.Err() == nil {
			time.Sleep(cancelPoll)
			if !textfile.Exists(file) {
				cancel()
			}
		}
	}()
	defer func() {
		cause := recover()
		if cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return r.Do(ctx, job)
}
