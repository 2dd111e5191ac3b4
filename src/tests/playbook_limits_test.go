//go:build unix

package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"carryover/src/internal/model/modeltest"
)

func TestRetryAfterHoldsBackEveryProject(t *testing.T) {
	m, server := withModel(t)
	server.Script(modeltest.Reply{Status: 429, RetryAfter: "3600"})
	m.queueTalk("s1").endAndWait()
	m.in(filepath.Join(m.root, "blog")).queueTalk("s2").endAndWait()
	m.settle()
	wantCalls(t, server, 1)
	wantText(t, "status", m.run("status"), "2 jobs waiting")
	m.wantWaiting(1)
}

func TestDailyCapCoversProjectsAndCrashes(t *testing.T) {
	m, server := withModel(t, "CARRYOVER_SUMMARIZER_DAILY_CALLS=2")
	server.Script(modeltest.Reply{Delay: time.Minute})
	crashing := m.command("import", "--summarize", m.queueTalk("s1").save())
	must(t, crashing.Start())
	eventually(t, "the call", func() bool { return len(server.Calls()) == 1 })
	must(t, crashing.Process.Kill())
	_ = crashing.Wait()
	for _, name := range []string{"blog", "wiki"} {
		m.in(filepath.Join(m.root, name)).queueTalk(name).endAndWait()
	}
	m.settle()
	wantCalls(t, server, 2)
	wantText(t, "status", m.run("status"), "today: 2 calls", "raise summarizer.daily_calls", "1 job waiting")
	m.wantWaiting(1)
	m.in(filepath.Join(m.root, "wiki")).wantWaiting(1)
}

func TestLimitOfAPlanStopsAllCallsAndDropsNothing(t *testing.T) {
	t.Parallel()
	const prose = "You've hit your limit · resets 3pm (UTC)"
	rejected := modeltest.RateLimit(fmt.Sprintf(`"status":"rejected","resetsAt":%d`, time.Now().Add(3*time.Hour).Unix()))
	for name, script := range map[string]string{
		"as an event": rejected + modeltest.Result(prose, true), "as an error": modeltest.Result(prose, true),
		"as prose": modeltest.Result(prose, false),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			client := modeltest.NewClient(t, modeltest.Subscription, script)
			m := newMachine(t, "PATH="+filepath.Dir(client.Path))
			for n := range 4 {
				m.queueTalk(fmt.Sprint("s", n)).endAndWait()
			}
			m.try("", "compress")
			wantText(t, "learn", m.try("", "learn").stderr, "Nothing is lost")
			calls := strings.Count(client.Saw("prompts"), "# Playbook")
			if calls != 1 {
				t.Errorf("%d calls were made", calls)
			}
			m.wantWaiting(4)

			// The reset comes, and the worker goes on by itself.
			must(t, os.Remove(m.data("calls.db")))
			putFile(t, client.Path, strings.Replace(fileText(t, client.Path), script, modeltest.Result(modelSays(nil).Text, false), 1))
			m.settle()
			m.wantWaiting(0)
		})
	}
}

func TestLoginThatIsBilledByUseIsNeverCalled(t *testing.T) {
	t.Parallel()
	logins := map[string]string{"profile": modeltest.Token, "key": modeltest.ConsoleKey, "enterprise": modeltest.Enterprise}
	for name, login := range logins {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			client := modeltest.NewClient(t, login, modeltest.Result(modelSays(nil).Text, false))
			m := newMachine(t, "PATH="+filepath.Dir(client.Path))
			m.queueTalk("s1").endAndWait()
			wantText(t, "the next start", m.saidToUser("s2"), "1 session waiting", "/carryover:learn", "tokens")
			wantNone(t, "the start after that", m.saidToUser("s3"), "/carryover:learn")
			wantText(t, "learn", m.try("", "learn").stderr, "no background model")
			if client.Saw("prompts") != "" {
				t.Error("a call was paid for")
			}
			m.wantWaiting(1)
		})
	}
}
