package queue

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"carryover/src/internal/project/config"
	"carryover/src/internal/project/logs"
)

// newRunner has a clock that stands still, and the given jobs in the quick lane.
func newRunner(t *testing.T, do func(context.Context, Job) error, jobs ...Job) Runner {
	now := time.Now()
	env := config.Env{Getenv: func(string) string { return "" }, Now: func() time.Time { return now }, Home: t.TempDir()}
	for _, job := range jobs {
		job.Lane = Quick
		job.Kind = JobLearn
		if err := Enqueue(env, job); err != nil {
			t.Fatal(err)
		}
	}
	return Runner{Env: env, Log: logs.New(env), Do: do, Foreground: true}
}

func TestAJobReplacesOneWithItsKey(t *testing.T) {
	var ran []string
	runner := newRunner(t, func(_ context.Context, job Job) error {
		ran = append(ran, job.Session)
		return nil
	}, Job{Key: "a", Session: "old"}, Job{Key: "b", Session: "other"}, Job{Key: "a", Session: "new"})
	done, err := runner.Drain(Quick)
	slices.Sort(ran)
	if done != 2 || err != nil || !slices.Equal(ran, []string{"new", "other"}) || len(Pending(runner.Env, Quick)) != 0 {
		t.Errorf("ran %q: %d, %v", ran, done, err)
	}
}

func TestAFailureCountsAndAPauseDoesNot(t *testing.T) {
	for failure, attempts := range map[error]int{errors.New("the disk is full"): 1, &Pause{Until: time.Now().Add(time.Hour)}: 0} {
		runner := newRunner(t, func(context.Context, Job) error { return failure }, Job{})
		_, err := runner.Drain(Quick)
		left := Pending(runner.Env, Quick)
		if len(left) != 1 || left[0].Attempts != attempts || len(Due(runner.Env, Quick)) != 0 || (err != nil) != (attempts > 0) {
			t.Errorf("after %v: %+v, %v", failure, left, err)
		}
	}
}

func TestAHeldLaneRunsNothing(t *testing.T) {
	runner := newRunner(t, func(context.Context, Job) error { return nil }, Job{})
	runner.Foreground = false
	release, err := Hold(t.Context(), runner.Env, Quick)
	if err != nil {
		t.Fatal(err)
	}
	held, _ := runner.Drain(Quick)
	release()
	released, _ := runner.Drain(Quick)
	if held != 0 || released != 1 {
		t.Errorf("%d jobs ran while the lane was held, and %d after", held, released)
	}
}
