package logs

import (
	"os"
	"strings"
	"testing"
	"time"

	"carryover/src/internal/project/config"
)

func newEnv(t *testing.T) config.Env {
	return config.Env{Getenv: func(string) string { return "" }, Now: time.Now, Home: t.TempDir()}
}

func TestTheLogOpensForItsFirstLineAndHoldsNoSecret(t *testing.T) {
	env := newEnv(t)
	log := New(env)
	log.Debug("only with CARRYOVER_DEBUG")
	if files := Files(env); files != nil {
		t.Errorf("before any line there is %q", files)
	}
	log.Warn("the call failed", "url", "https://ana:hunter2secret@models.example.com")
	content, err := os.ReadFile(Current(env))
	if err != nil || !strings.Contains(string(content), "the call failed") || strings.Contains(string(content), "hunter2") {
		t.Errorf("%s, %v", content, err)
	}
}

func TestTroubleLastsUntilItIsResolved(t *testing.T) {
	log := New(newEnv(t))
	if err := log.Report("backup", "shop", "the disk is full"); err != nil {
		t.Fatal(err)
	}
	if open := log.Troubles("shop"); len(open) != 1 || open[0].Message != "the disk is full" || log.Troubles("blog") != nil {
		t.Errorf("the troubles are %+v", open)
	}
	log.Resolve("backup", "shop")
	if open := log.Troubles("shop"); open != nil {
		t.Errorf("left: %+v", open)
	}
}

func TestALineHasTheClocksTimeAndItsLevel(t *testing.T) {
	env := newEnv(t)
	env.Now = func() time.Time { return time.Date(2026, 3, 4, 5, 6, 7, 8e8, time.UTC) }
	New(env).Warn("the call failed", "error", os.ErrNotExist, "tries", 2)
	content, err := os.ReadFile(Current(env))
	const want = `time=2026-03-04T05:06:07Z level=warn msg="the call failed" error="file does not exist" tries=2` + "\n"
	if err != nil || string(content) != want {
		t.Errorf("%s, %v", content, err)
	}
}
