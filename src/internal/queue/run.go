package queue

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"carryover/src/internal/config"
	"carryover/src/internal/logs"
	"carryover/src/internal/secret"
)

// maxAttempts bounds the tries of a job that fails or kills its worker. What a
// dropped job would have read stays behind its cursor for a later session.
const maxAttempts = 12

// longestNap is the longest pause that a worker sits out rather than exits.
const longestNap = 5 * time.Second

// glance is how often a running job's file is looked for.
const glance = 100 * time.Millisecond

// Start runs a lane in a process that outlives this one and holds none of its
// pipes. It does nothing if the lane has a worker, which will see new jobs.
func Start(env config.Env, lane Lane) error {
	lock := laneLock(env, lane)
	if free, err := lock.TryLock(); err != nil || !free {
		return err
	}
	if err := lock.Close(); err != nil {
		return err
	}
	cmd := exec.Command(env.Exe, "worker", string(lane))
	cmd.Env, cmd.Dir, cmd.SysProcAttr = env.Environ(), env.Dir, detached()
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("starting the worker: %w", err)
	}
	go cmd.Wait() //nolint:errcheck // only so that a long-lived parent keeps no zombie
	return nil
}

// Stop cancels every job, and returns once no worker is at work.
func Stop(ctx context.Context, env config.Env) error {
	for {
		Cancel(env, func(Job) bool { return true })
		// A job that is ending can still queue another, so the queue is looked at last.
		if !slices.ContainsFunc(Lanes, func(lane Lane) bool { return taken(env, lane) }) &&
			!slices.ContainsFunc(Lanes, func(lane Lane) bool { return len(Pending(env, lane)) > 0 }) {
			return nil
		}
		select {
		case <-time.After(glance / 4):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func taken(env config.Env, lane Lane) bool {
	lock := laneLock(env, lane)
	defer lock.Close()
	free, err := lock.TryLock()
	return !free && err == nil
}

// The operating system drops the lock with its process, so none is ever stuck.
func laneLock(env config.Env, lane Lane) *flock.Flock {
	return flock.New(filepath.Join(laneDir(env, lane), "lock"))
}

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
	if r.Foreground {
		if len(Pending(r.Env, lane)) == 0 {
			return 0, nil
		}
		lock := laneLock(r.Env, lane)
		if err := lock.Lock(); err != nil {
			return 0, err
		}
		done, err = r.runAll(Pending(r.Env, lane))
		err = errors.Join(err, lock.Close())
	}
	// The queue is looked at after the lock is let go: a job added just before
	// that found the lane taken and started no worker.
	for r.awaitJob(lane) {
		lock := laneLock(r.Env, lane)
		if mine, lockErr := lock.TryLock(); lockErr != nil || !mine {
			return done, errors.Join(err, lockErr)
		}
		n, failed := r.runAll(Due(r.Env, lane))
		done, err = done+n, errors.Join(err, failed, lock.Close())
		if errors.Is(failed, errQueue) {
			break
		}
	}
	return done, err
}

func (r Runner) awaitJob(lane Lane) bool {
	nap := longestNap
	for _, job := range Pending(r.Env, lane) {
		nap = min(nap, max(0, job.NotBefore.Sub(r.Env.Now())))
	}
	if nap == longestNap || nap > 0 && r.Foreground {
		return false
	}
	time.Sleep(nap)
	return nap == 0 || len(Pending(r.Env, lane)) > 0
}

// Pause, returned by a job, keeps it from running again before Until. Without
// a Failure the job has only to wait its turn, and the attempt does not count.
type Pause struct {
	Until   time.Time
	Failure error
}

func (p *Pause) Error() string { return fmt.Sprint(p.Failure) }

var errQueue = errors.New("the queue cannot be written")

func (r Runner) runAll(jobs []Job) (done int, err error) {
	for _, job := range jobs {
		if failed := r.run(job); failed != nil {
			r.Log.Warn("job failed", "kind", job.Kind, "project", job.Project, "attempt", job.Attempts+1, "error", failed)
			err = errors.Join(err, fmt.Errorf("%s: %w", job.Kind, failed))
		} else {
			done++
		}
	}
	return done, err
}

func (r Runner) run(job Job) error {
	// Renaming frees the waiting name for a request that comes while this runs.
	claimed := job.file(r.Env, running)
	err := os.Rename(job.path, claimed)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if job.Attempts >= maxAttempts && err == nil {
		if err = os.Remove(claimed); err == nil {
			return fmt.Errorf("given up after %d attempts: %s", job.Attempts, job.LastError)
		}
	}
	if job.Attempts++; err == nil && strings.HasSuffix(job.path, running) {
		err = job.write(claimed) // counted first, in case it is this job that crashes the worker
	}
	if err != nil {
		return errors.Join(errQueue, err)
	}
	failed := r.guarded(job, claimed)
	if gone(claimed) {
		return nil // it was cancelled, and writing it back would undo that
	}
	pause, paused := errors.AsType[*Pause](failed)
	if failed == nil {
		err = os.RemoveAll(claimed)
	} else if paused && pause.Failure == nil {
		job.Attempts, job.NotBefore, failed = job.Attempts-1, pause.Until, nil
		err = job.write(claimed)
	} else {
		job.LastError = secret.Redact(failed.Error())
		job.NotBefore = r.Env.Now().Add(min(time.Second<<(2*(job.Attempts-1)), 6*time.Hour))
		if paused && pause.Until.After(job.NotBefore) {
			job.NotBefore = pause.Until
		}
		err = job.write(claimed)
	}
	if err != nil {
		return errors.Join(failed, errQueue, err)
	}
	return failed
}

func gone(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// guarded runs a job for as long as its file is there.
func (r Runner) guarded(job Job, file string) (err error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() {
		for ctx.Err() == nil {
			if time.Sleep(glance); gone(file) {
				cancel()
			}
		}
	}()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return r.Do(ctx, job)
}
