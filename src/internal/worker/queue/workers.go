package queue

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"carryover/src/internal/project/config"
	"carryover/src/internal/project/textfile"
)

// The operating system drops the lock with its process, so none is ever stuck.
func laneLock(env config.Env, lane Lane) *flock.Flock {
	return flock.New(filepath.Join(laneDir(env, lane), "lock"))
}

// Start runs a lane in a process that outlives this one and holds none of its
// pipes. It does nothing if the lane has a worker, which will see new jobs.
func Start(env config.Env, lane Lane) error {
	busy, err := hasWorker(env, lane)
	if err != nil || busy {
		return err
	}
	cmd := exec.Command(env.Exe, "worker", string(lane))
	cmd.Env = env.Environ()
	cmd.Dir = env.Dir
	cmd.SysProcAttr = detached()
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("start the worker: %w", err)
	}
	go cmd.Wait() //nolint:errcheck // only so that a long-lived parent keeps no zombie
	return nil
}

func hasWorker(env config.Env, lane Lane) (bool, error) {
	lock := laneLock(env, lane)
	defer lock.Close()
	free, err := lock.TryLock()
	if err != nil {
		return false, fmt.Errorf("look for a worker: %w", err)
	}
	return !free, nil
}

// Wake starts a worker for each lane that has jobs due, such as those that a crash left behind.
func Wake(env config.Env) error {
	var failures []error
	for _, lane := range Lanes {
		if len(Due(env, lane)) > 0 {
			failures = append(failures, Start(env, lane))
		}
	}
	return errors.Join(failures...)
}

// Hold waits for the workers of some lanes to end, and lets no other start until release is called.
func Hold(ctx context.Context, env config.Env, lanes ...Lane) (release func(), err error) {
	var held []io.Closer
	release = func() {
		for _, lock := range held {
			_ = lock.Close() // the end of the process releases it too
		}
	}
	for _, lane := range lanes {
		lock, err := textfile.Lock(ctx, laneLock(env, lane).Path())
		if err != nil {
			release()
			return nil, fmt.Errorf("wait for the %s worker: %w", lane, err)
		}
		held = append(held, lock)
	}
	return release, nil
}

// Stop cancels every job, and returns once no worker is at work.
func Stop(ctx context.Context, env config.Env) error {
	working := func(lane Lane) bool {
		busy, _ := hasWorker(env, lane) // a lane without a folder has no worker
		return busy
	}
	hasJobs := func(lane Lane) bool { return len(Pending(env, lane)) > 0 }
	for {
		Cancel(env, func(Job) bool { return true })
		// A job that is ending can still queue another, so the queue is looked at last.
		if !slices.ContainsFunc(Lanes, working) && !slices.ContainsFunc(Lanes, hasJobs) {
			return nil
		}
		select {
		case <-time.After(25 * time.Millisecond):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
