package calls

import (
	"errors"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestCapCoversAllProjectsAndEndsAtTheUsersMidnight(t *testing.T) {
	evening := time.Date(2026, 3, 1, 23, 0, 0, 0, time.FixedZone("", 13*60*60))
	a, err := Open(filepath.Join(t.TempDir(), "calls.db"), true, evening)
	if err != nil {
		t.Fatal(err)
	}
	defer a.Close()
	reserve := func(at time.Time, project string, until time.Time) int64 {
		n, err := a.Reserve(at, project, "m", 2)
		if wait, ok := errors.AsType[*Wait](err); ok && !wait.Until.Equal(until) || !ok && (err != nil || !until.IsZero()) {
			t.Fatalf("%s at %s: %v", project, at, err)
		}
		return n
	}
	var allowed time.Time
	minute := evening.Add(time.Minute)
	reserve(evening, "a", allowed) // never settled, as after a crash
	if err := a.Finish(reserve(evening, "b", allowed), Outcome{Use{InputTokens: 5}, "refused", minute}); err != nil {
		t.Fatal(err)
	}
	reserve(evening, "c", minute)
	reserve(minute, "c", evening.Add(time.Hour))
	reserve(evening.Add(time.Hour), "c", allowed)

	days, err := a.Days("", Midnight(evening))
	if want := []Day{{"2026-03-01", 2, 1, Use{InputTokens: 5}}, {Date: "2026-03-02", Calls: 1}}; err != nil || !slices.Equal(days, want) {
		t.Errorf("%v, %v", days, err)
	}
	if days, err := a.Days("c", Midnight(evening)); err != nil || len(days) != 1 {
		t.Errorf("one project: %v, %v", days, err)
	}
	if f, err := a.LastFailure(); err != nil || f.Message != "refused" || !f.At.Equal(evening) {
		t.Errorf("%v, %v", f, err)
	}
}

func TestPauseOutlastsLaterCallsAndCoversTheProvider(t *testing.T) {
	now := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	reset := now.AddDate(0, 0, 3)
	a, err := Open(filepath.Join(t.TempDir(), "calls.db"), true, now)
	if err != nil {
		t.Fatal(err)
	}
	defer a.Close()
	first, firstErr := a.Reserve(now, "a", "claude/sonnet", 9)
	second, secondErr := a.Reserve(now, "b", "claude/sonnet", 9)
	if err := errors.Join(firstErr, secondErr, a.Finish(first, Outcome{Pause: reset}), a.Finish(second, Outcome{})); err != nil {
		t.Fatal(err)
	}
	for _, model := range []string{"claude/sonnet", "claude/haiku"} {
		_, err := a.Reserve(now.AddDate(0, 0, 2), "c", model, 9)
		if wait, ok := errors.AsType[*Wait](err); !ok || !wait.Until.Equal(reset) {
			t.Errorf("%s: %v", model, err)
		}
	}
	if _, err := a.Reserve(now, "c", "openai/claude/sonnet", 9); err != nil {
		t.Errorf("another provider: %v", err)
	}
	if _, err := a.Reserve(reset, "c", "claude/sonnet", 9); err != nil {
		t.Errorf("at the reset: %v", err)
	}
}
