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

func TestSessionIsReadOnceWhenItEnds(t *testing.T) {
	m, server := withModel(t)
	server.Script(modelSays(accounted("Order queue in Postgres", "The order queue was moved to Postgres.", "Index the queue"),
		queueDecision(), standingWish("Never touch the billing tables.", queueRule)))
	s := m.queueTalk("s1")
	s.stop()
	m.run("import", s.path)
	m.settle()
	wantCalls(t, server, 0)

	s.endAndWait()
	decision := m.show(m.idOf("The order queue is in Postgres"))
	if len(m.byModel()) != 3 || decision.Evidence.Quote != queueReason || decision.SessionID != "s1" || decision.CreatedAt.After(s.at) {
		t.Fatalf("stored %+v", m.byModel())
	}
	briefing := m.pack("s2")
	wantText(t, "the briefing", briefing, "Never touch the billing tables", "Order queue in Postgres", "was moved to", "Index the queue")
	wantNone(t, "the briefing", briefing, "because the broker lost orders.")
	wantText(t, "status", m.run("status"), "ollama/qwen2.5-coder:7b", "today: 1 call (0 failed), 120 tokens in and 30 out")

	// A resumed session copies the records into a new file.
	s.endAndWait()
	resumed := m.session("s3")
	resumed.lines, resumed.at = slices.Clone(s.lines), s.at
	resumed.prompt("Now add an index on the queue's created column.").reply("The index is in place and the plan uses it.").endAndWait()
	wantCalls(t, server, 2)
	wantText(t, "the second request", server.Calls()[1].Prompt, "USER: Now add an index", decision.ID)
	wantNone(t, "the second request", server.Calls()[1].Prompt, "USER: Move the order queue")
}

func TestSessionTooLongForOneCallIsReadInParts(t *testing.T) {
	m, server := withModel(t)
	server.Script(modelSays(accounted("Explain the design", "The design is explained in part.")))
	s := m.session("s1").chatter(24)
	s.stop()
	m.awaitWorkers()
	wantCalls(t, server, 0)
	s.hook("pre-compact", nil)
	m.awaitWorkers()
	parts := regexp.MustCompile(`part\d+`).FindAllString(sentTo(server), -1)
	if len(server.Calls()) < 2 || len(parts) != 24 || len(slices.Compact(slices.Sorted(slices.Values(parts)))) != 24 {
		t.Fatalf("%d calls had %v", len(server.Calls()), parts)
	}
	wantText(t, "the second part", server.Calls()[1].Prompt, "It goes on from: Explain the design")
	for _, call := range server.Calls() {
		tokens := len(call.System+call.Prompt) * 2 / 7
		if tokens > 8192-1500 {
			t.Errorf("%d tokens leave no room for an answer", tokens)
		}
	}
	s.endAndWait()
	m.wantWaiting(0)
}

func TestOneEndlessTurnFitsItsCall(t *testing.T) {
	m, server := withModel(t)
	s := m.session("s1").prompt("Migrate every table, and keep the old ones for a week")
	for n := range 400 {
		s.bash(fmt.Sprintf("./migrate --table table%d --with-a-long-option-%d", n, n), "migrated")
	}
	s.reply("All four hundred are migrated.").endAndWait()
	wantCalls(t, server, 1)
	wantText(t, "the request", sentTo(server), "keep the old ones for a week", "All four hundred")
	if len(sentTo(server)) > 5000 {
		t.Errorf("the request has %d bytes", len(sentTo(server)))
	}
}

func TestKilledSessionIsReadAtALaterStart(t *testing.T) {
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

func TestImportSaysFirstHowManyCalls(t *testing.T) {
	m, server := withModel(t)
	long := m.session("s1").chatter(6)
	fork := m.session("s2")
	fork.lines = long.lines
	args := []string{"import", "--summarize", long.save(), fork.save(), m.queueTalk("s3").save()}
	wantText(t, "the dry run", m.run(append(args, "--dry-run")...), "2 sessions wait", "about 2 model calls")
	wantCalls(t, server, 0)
	wantText(t, "the import", m.run(args...), "about 2 model calls", "Made 2 calls")
	wantText(t, "the second import", m.run(args...), "no session waits")
	wantCalls(t, server, 2)
}

func TestCompressCallsTheKeeperUnderTheCap(t *testing.T) {
	m, server := withModel(t, "CARRYOVER_SUMMARIZER_DAILY_CALLS=1", "DISABLE_AUTO_COMPRESSION=1")
	server.Script(modelSays(nil, queueDecision()))
	first := m.queueTalk("s1").save()
	wantText(t, "compress", m.run("compress", first), "Made 1 call: kept 1 change")
	m.run("compress", first)
	wantText(t, "compress", m.try("", "compress", m.queueTalk("s2").save()).stderr, "daily cap", "Nothing is lost")
	wantCalls(t, server, 1)
	m.wantWaiting(1)
}

func TestCompressNeedsNoModelButLearnDoes(t *testing.T) {
	t.Parallel()
	for _, setting := range []string{"CARRYOVER_SUMMARIZER=auto", "CARRYOVER_SUMMARIZER=none"} {
		m := newMachine(t, setting)
		wantNone(t, setting, m.run("compress", m.queueTalk("s1").save()), "model call")
		wantText(t, setting, m.try("", "learn").stderr, "no background model", "/carryover:learn")
		m.wantWaiting(1)
	}
}

func TestRequestsShrinkToTheContextOfLlamaCpp(t *testing.T) {
	t.Parallel()
	const context = 5000
	server := modeltest.OpenAI(t)
	fits := func(call modeltest.Call) bool { return len(call.System+call.Prompt)/4 <= context }
	server.Answer(func(call modeltest.Call) modeltest.Reply {
		if !fits(call) {
			return modeltest.LlamaCppLongPrompt(context)
		}
		return modelSays(nil)
	})
	m := newMachine(t, "CARRYOVER_SUMMARIZER=openai", "CARRYOVER_SUMMARIZER_URL="+server.URL, "CARRYOVER_SUMMARIZER_MODEL=local")
	m.run("compress", m.session("s1").chatter(12).save())
	refused, turns := 0, 0
	for _, call := range server.Calls() {
		if fits(call) {
			turns += strings.Count(call.Prompt, "Explain part")
		} else {
			refused++
		}
	}
	if refused != 1 || turns != 12 {
		t.Errorf("%d calls were refused, and %d of 12 turns were read", refused, turns)
	}
}

func TestClaudeClientKeepsThePlaybookWithoutKeyOrRecursion(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	s := m.queueTalk("s1")
	inner := m.session("inner").prompt("The keeper's own prompt about narwhals").reply("Its own answer.")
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
	m.wantWaiting(1)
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
			_, digest, _ := strings.Cut(call.Prompt, "# Digest")
			digests, largest = digests+len(digest), max(largest, len(digest))
		}
		calls, transcripts = append(calls, len(server.Calls())), transcripts+len(s.text())
	}
	slices.Sort(calls)
	share := 100 * float64(digests) / float64(transcripts)
	t.Logf("calls per session %v; digests are %d of %d bytes, %.2f%%; the largest has %d", calls, digests, transcripts, share, largest)
	if median := calls[len(calls)/2]; median != 1 || share >= 2 {
		t.Fail()
	}
}
