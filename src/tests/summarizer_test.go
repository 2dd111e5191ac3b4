//go:build unix

package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/model/modeltest"
)

func TestSessionEndIsSummarisedOnce(t *testing.T) {
	m, server := withModel(t)
	server.Script(modelSays(fields{"summary": fields{"text": "Moved the order queue to Postgres.", "quote": "The queue is in Postgres now"}},
		queueDecision(), modelItem("constraint", "Never touch the billing tables.", queueRule)))
	s := m.queueTalk("s1")
	s.stop()
	m.run("import", s.path)
	m.settle()
	wantCalls(t, server, 0)

	s.endAndWait()
	decisions := m.list("--kind", "decision")
	if len(m.byModel()) != 3 || len(decisions) != 1 || decisions[0].Evidence.Quote != queueReason || decisions[0].SessionID != "s1" || time.Since(decisions[0].CreatedAt) < time.Minute {
		t.Fatalf("stored %+v", m.byModel())
	}
	wantText(t, "the next session", m.hook("session-start", fields{"session_id": "s2"}).context, "broker lost orders", "Never touch the billing tables", "Moved the order queue")
	wantText(t, "status", m.run("status"), "ollama/qwen2.5-coder:7b", "today: 1 call (0 failed), 120 tokens in and 30 out; 3 items kept")

	// A resumed session copies the records into a new file.
	s.endAndWait()
	resumed := m.session("s3")
	resumed.lines, resumed.at = slices.Clone(s.lines), s.at
	resumed.prompt("Now add an index on the queue's created column.").reply("The index is in place and the plan uses it.").endAndWait()
	wantCalls(t, server, 2)
	wantNone(t, "the second digest", server.Calls()[1].Prompt, "USER: Move the order queue")
}

func TestStopSendsOnlyFullPieces(t *testing.T) {
	m, server := withModel(t)
	s := m.session("s1")
	for range 24 {
		s.chatter(1).stop()
		m.awaitWorkers()
	}
	atStop := len(server.Calls())
	s.hook("pre-compact", nil)
	m.awaitWorkers()
	if atStop == 0 || len(server.Calls()) != 3 {
		t.Errorf("%d calls at Stop, %d in all", atStop, len(server.Calls()))
	}
	parts := regexp.MustCompile(`part\d+`).FindAllString(sentTo(server), -1)
	if len(parts) != 24 || len(slices.Compact(slices.Sorted(slices.Values(parts)))) != 24 {
		t.Errorf("sent %v", parts)
	}
	for _, call := range server.Calls() {
		if tokens := len(call.System+call.Prompt) * 2 / 7; tokens > 8192-1500 {
			t.Errorf("%d tokens leave no room for an answer", tokens)
		}
	}
}

func TestKilledSessionIsSummarisedAtALaterStart(t *testing.T) {
	m, server := withModel(t)
	s := m.queueTalk("s1")
	s.stop()
	m.hook("session-start", fields{"session_id": "s2"})
	m.awaitWorkers()
	wantCalls(t, server, 0) // it may still be running
	must(t, os.Chtimes(s.path, time.Time{}, time.Now().Add(-2*time.Hour)))
	for range 2 {
		m.hook("session-start", fields{"session_id": "s3"})
		m.awaitWorkers()
	}
	wantCalls(t, server, 1)
}

func TestModelSupersedesAndClosesButNotWhatTheUserSaved(t *testing.T) {
	m, server := withModel(t)
	m.session("s0").prompt("let's use RabbitMQ for the order queue").todos("Move the order queue").reply("Set up.").stop()
	putFile(t, filepath.Join(m.root, "mine.jsonl"), `{"id":"mine","kind":"decision","source":"user","text":"The order queue is drained nightly","created_at":"2020-01-01T00:00:00Z"}`)
	m.run("import", filepath.Join(m.root, "mine.jsonl"))
	server.Answer(func(call modeltest.Call) modeltest.Reply {
		label := func(about string) string {
			return regexp.MustCompile(`(m\d+) \(\w+\) .*` + about).FindStringSubmatch(call.Prompt)[1]
		}
		decision := queueDecision()
		decision["supersedes"] = []string{label("RabbitMQ"), label("nightly")}
		return modelSays(fields{"closes": []fields{{"memory": label("Move the order"), "quote": "The queue is in Postgres now"}}}, decision)
	})
	s := m.session("s1")
	s.at = time.Now().Add(-time.Minute)
	s.prompt("Take the order queue off RabbitMQ.").reply("The queue is in Postgres now, because " + queueReason + ".").endAndWait()
	old := m.list("--status", "superseded")
	if len(old) != 1 || !strings.Contains(old[0].Text, "RabbitMQ") || old[0].SupersededBy != m.byModel()[0].ID || len(m.list("--status", "done")) != 1 {
		t.Errorf("stored %+v", m.list())
	}
}

func TestNothingOfABadAnswerIsStored(t *testing.T) {
	for says, reply := range map[string]modeltest.Reply{
		"prose":              {Text: "I cannot help with zanzibar."},
		"broken JSON":        {Text: `{"items":[{"text":"zanzibar"`},
		"not fit the schema": {Text: `{"items":"zanzibar"}`},
		"no quote":           modelSays(nil, modelItem("decision", "We moved to zanzibar", "we moved to zanzibar for good"), modelItem("decision", "The queue is in Zanzibar", queueReason)),
		"timed out":          {Delay: time.Minute},
		"ollama pull":        {Status: 404, Text: "model not found"},
	} {
		t.Run(says, func(t *testing.T) {
			m, server := withModel(t, "CARRYOVER_SUMMARIZER_TIMEOUT_SECONDS=1")
			server.Script(reply)
			m.queueTalk("s1").endAndWait()
			if len(m.byModel()) > 0 || len(m.list("--kind", "command")) != 1 || m.onDisk("zanzibar") != nil {
				t.Errorf("stored %+v, in %v", m.list(), m.onDisk("zanzibar"))
			}
			wantText(t, "status", m.run("status"), "last failure", says)
		})
	}
}

func TestFailedCallIsMadeUpForLater(t *testing.T) {
	m, server := withModel(t)
	server.Script(modeltest.Reply{Status: 404, Text: "model not found"}, modelSays(nil, queueDecision()))
	m.queueTalk("s1").endAndWait()
	wantText(t, "the next start", m.hook("session-start", fields{"session_id": "s2"}).message, "ollama pull qwen2.5-coder:7b")
	m.awaitWorkers()
	wantCalls(t, server, 1)
	m.settle()
	if len(m.byModel()) != 1 {
		t.Errorf("stored %+v", m.list())
	}
	wantNone(t, "status", m.run("status"), "rules alone")
}

func TestRetriesAreBounded(t *testing.T) {
	m, server := withModel(t)
	server.Answer(func(modeltest.Call) modeltest.Reply { return modeltest.Reply{Status: 500} })
	m.queueTalk("s1").endAndWait()
	for range 5 {
		m.try("", "compress")
	}
	wantCalls(t, server, 5)
	wantText(t, "status", m.run("status"), "0 jobs waiting", "answered 500")
}

func TestRetryAfterHoldsBackEveryProject(t *testing.T) {
	m, server := withModel(t)
	server.Script(modeltest.Reply{Status: 429, RetryAfter: "3600"})
	m.queueTalk("s1").endAndWait()
	m.in(filepath.Join(m.root, "blog")).queueTalk("s2").endAndWait()
	m.settle()
	wantCalls(t, server, 1)
	wantText(t, "status", m.run("status"), "2 jobs waiting")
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
}

func TestSettingsKeepSessionsFromTheModel(t *testing.T) {
	for _, setting := range []string{
		"CARRYOVER_MODE=manual", "CARRYOVER_MODE=read-only", "CARRYOVER_EXCLUDE=shop", "DISABLE_AUTO_COMPRESSION=1",
		"CARRYOVER_SUMMARIZER=none", "CARRYOVER_SUMMARIZER=auto", "CARRYOVER_SUMMARIZER_DAILY_CALLS=0",
	} {
		t.Run(setting, func(t *testing.T) {
			m, server := withModel(t, setting)
			s := m.queueTalk("s1").chatter(12)
			s.stop()
			s.hook("pre-compact", nil)
			s.endAndWait()
			if _, err := os.Stat(m.data("queue", "model")); err == nil || len(server.Calls()) > 0 {
				t.Error("the model's worker was started")
			}
		})
	}
}

func TestWhatIsSecretPrivateExcludedOrForgottenIsNotSent(t *testing.T) {
	m, server := withModel(t, "CARRYOVER_EXCLUDE=payroll/")
	key := "ghp_" + strings.Repeat("aB3d", 9)
	s := m.queueTalk("s1").prompt("Deploy with " + key + " <private>and the codeword kumquat</private>").reply("Deployed with " + key + ".").
		prompt("Raise the walrus bonus").edit("payroll/bonus.go").reply("Raised it.").
		prompt("Rename the pelican module").reply("It is renamed, pelican is gone.")
	s.stop()
	m.run("forget", m.search("pelican", "--kind", "episode")[0].ID)
	s.endAndWait()
	gone := m.session("s2").prompt("Plan the merger with the ocelot company, in three phases.").reply("Here is the plan for all three phases.")
	gone.stop()
	m.run("forget", "--session", "s2")
	gone.endAndWait()
	m.run("import", "--summarize", s.path, gone.path)
	wantCalls(t, server, 1)
	wantText(t, "the digest", sentTo(server), queueReason, "Deploy with [redacted]")
	wantNone(t, "the digest", sentTo(server), key, "kumquat", "walrus", "payroll", "pelican", "ocelot")
}

func TestForgettingDuringACallWins(t *testing.T) {
	m, server := withModel(t)
	server.Answer(func(modeltest.Call) modeltest.Reply {
		if out, err := m.command("forget", "--session", "s1").CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, out)
		}
		return modelSays(nil, queueDecision())
	})
	m.queueTalk("s1").endAndWait()
	wantCalls(t, server, 1)
	if files := m.onDisk("broker lost"); files != nil {
		t.Errorf("it is back in %v", files)
	}
}

func TestImportSaysFirstHowManyCalls(t *testing.T) {
	m, server := withModel(t)
	long := m.session("s1").chatter(12)
	fork := m.session("s2")
	fork.lines = long.lines
	args := []string{"import", "--summarize", long.save(), fork.save(), m.queueTalk("s3").save()}
	wantText(t, "the dry run", m.run(append(args, "--dry-run")...), "takes 3 model calls")
	wantCalls(t, server, 0)
	server.Script(modeltest.Reply{Status: 503})
	wantText(t, "the import", m.run(args...), "takes 3 model calls", "Made 4 calls")
	wantText(t, "the second import", m.run(args...), "takes 0 model calls")
	wantCalls(t, server, 4)
}

func TestWhatWasTooLongIsSentAgainAndARefusalIsNot(t *testing.T) {
	m, server := withModel(t)
	tooLong := modeltest.Reply{Status: 400, Text: "the input length exceeds the context length"}
	server.Script(tooLong, tooLong, modelSays(nil, queueDecision()), modeltest.Reply{Text: "I cannot help with that."})
	s := m.queueTalk("s1")
	s.endAndWait()
	wantText(t, "the next start", m.hook("session-start", fields{"session_id": "s2"}).message, "raise ollama.num_ctx")
	if o := m.try("", "import", "--summarize", s.path); o.code != 1 || !strings.Contains(o.stderr, "raise ollama.num_ctx") {
		t.Errorf("too long: %+v", o)
	}
	wantText(t, "with more room", m.run("import", "--summarize", s.path), "kept 1 item")

	refused := m.queueTalk("s3").save()
	if o := m.try("", "import", "--summarize", refused); o.code != 1 || !strings.Contains(o.stderr, "1 call got no usable answer") {
		t.Errorf("refused: %+v", o)
	}
	wantText(t, "after a refusal", m.run("import", "--summarize", s.path, refused), "takes 0 model calls")
}

func TestClaudeClientSummarisesWithoutKeyOrRecursion(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	s := m.queueTalk("s1")
	inner := m.session("inner").prompt("The summariser's own prompt about narwhals").reply("Its own answer.")
	client := modeltest.NewClient(t, modeltest.Subscription,
		fmt.Sprintf("echo '%s' | %q hook stop\n", m.payload(fields{"session_id": "inner", "transcript_path": inner.save()}), binary)+
			modeltest.Result(modelSays(nil, queueDecision()).Text, false))
	s.m = m.with("PATH="+filepath.Dir(client.Path), "ANTHROPIC_API_KEY=not-for-summaries")
	s.endAndWait()
	if stored := m.byModel(); len(stored) != 1 || stored[0].Kind != memory.Decision || m.onDisk("narwhals") != nil {
		t.Errorf("stored %+v", m.list())
	}
	wantNone(t, "the client's environment", client.Saw("env"), "not-for-summaries")
	wantText(t, "status", s.m.run("status"), "claude/sonnet", "$0.0020")

	expired := modeltest.NewClient(t, modeltest.Subscription, modeltest.Result("Not logged in · Please run /login", true))
	m.with("PATH=" + filepath.Dir(expired.Path)).queueTalk("s2").endAndWait()
	wantText(t, "status", m.run("status"), "claude auth login")
	wantNone(t, "memory", m.run("export"), "/login")
}

func TestCostOfTheSharedTranscripts(t *testing.T) {
	t.Parallel()
	paths, _ := filepath.Glob(filepath.Join(sharedData(t, "transcripts"), "*", "*.jsonl"))
	var calls []int
	var transcripts, digests, largest int
	for _, path := range paths {
		server := modeltest.OpenAI(t)
		server.Answer(func(modeltest.Call) modeltest.Reply { return modelSays(nil) })
		m := newMachine(t, "CARRYOVER_SUMMARIZER=openai", "CARRYOVER_SUMMARIZER_URL="+server.URL, "CARRYOVER_SUMMARIZER_MODEL=mock")
		s := m.session("s1")
		s.lines = []string{fileText(t, path)}
		s.endAndWait()
		for _, call := range server.Calls() {
			_, digest, _ := strings.Cut(call.Prompt, "Digest:\n")
			digests, largest = digests+len(digest), max(largest, len(digest))
		}
		calls, transcripts = append(calls, len(server.Calls())), transcripts+len(s.text())
	}
	slices.Sort(calls)
	share := 100 * float64(digests) / float64(transcripts)
	t.Logf("calls per session %v; digests are %d of %d bytes, %.2f%%; the largest has %d", calls, digests, transcripts, share, largest)
	if median := calls[len(calls)/2]; median < 1 || median > 3 || share >= 3 {
		t.Fail()
	}
}
