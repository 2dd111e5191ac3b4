//go:build unix

package tests

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"carryover/src/internal/model/modeltest"
)

// uselessAnswers are to queueTalk. Each has what is said of it.
func uselessAnswers() map[string]struct{ text, says string } {
	invented := modelItem("decision", "We moved to zanzibar", "we moved to zanzibar for good")
	mislabelled := fields{"sessions": []fields{{"session": "./orders", "title": "Order queue in zanzibar"}}}
	example := accounted("…", "…")
	return map[string]struct{ text, says string }{
		"prose":              {"I cannot help with zanzibar.", "JSON"},
		"cut off":            {`{"changes":[{"text":"zanzibar"`, "JSON"},
		"no changes":         {`{"zanzibar":true}`, `no list of "changes"`},
		"another shape":      {`{"changes":"zanzibar"}`, "cannot be"},
		"changes of nothing": {`{"changes":[null,{},{"op":"zanzibar"}]}`, "passed the checks"},
		"an invented quote":  {modelSays(accounted("Order queue", "It is in Postgres, and in zanzibar."), invented).Text, "passed the checks"},
		"no such session":    {modelSays(mislabelled).Text, "says nothing"},
		"a loop":             {modelSays(nil, slices.Repeat([]fields{invented}, 101)...).Text, "more than 100 changes"},
		"the example":        {modelSays(example).Text, "says nothing"},
		"another's account":  {modelSays(accounted("Zanzibar holidays", "Booked two flights to zanzibar.")).Text, "says nothing"},
	}
}

func TestUselessAnswerInTheBackgroundLosesNothing(t *testing.T) {
	t.Parallel()
	replies := map[string]modeltest.Reply{
		"timed out": {Delay: time.Minute}, "ollama pull": {Status: 404, Text: "model not found"}, "was empty": {Empty: true},
		"cut off": {Text: modelSays(nil, queueDecision()).Text, CutOff: true}, "says nothing": {Text: `{"changes":[],"sessions":[]}`},
	}
	try := func(reply modeltest.Reply, says string) func(*testing.T) {
		return func(t *testing.T) {
			m, server := withModel(t, "CARRYOVER_SUMMARIZER_TIMEOUT_SECONDS=2")
			server.Answer(func(modeltest.Call) modeltest.Reply { return reply })
			m.queueTalk("s1").endAndWait()
			if len(m.byModel()) > 0 || len(m.list("--kind", "command")) != 1 {
				t.Errorf("stored %+v", m.list())
			}
			m.wantNoByteOf("zanzibar")
			wantText(t, "status", m.run("status"), "last failure", says)
			m.wantWaiting(1)
			server.Script(modelSays(nil, queueDecision()))
			wantText(t, "learn", m.with("CARRYOVER_SUMMARIZER_TIMEOUT_SECONDS=60").run("learn"), "kept 1 change")
		}
	}
	for says, reply := range replies {
		t.Run(says, try(reply, says))
	}
	for name, useless := range uselessAnswers() {
		t.Run(name, try(modeltest.Reply{Text: useless.text}, useless.says))
	}
}

func TestUselessAnswerToApplyLosesNothing(t *testing.T) {
	m := parallelMachine(t)
	m.queueTalk("s1").endAndWait()
	request, before := m.request(), m.run("export")
	all := uselessAnswers()
	all["empty"] = struct{ text, says string }{"", "JSON"}
	for name, useless := range all {
		o := m.try(useless.text, "learn", "--apply", "-")
		wantText(t, name, o.stderr, useless.says, "still waits")
		if o.code != 1 || m.run("export") != before || m.request() != request {
			t.Fatalf("%s changed something: %+v", name, o)
		}
	}
	wantText(t, "too long", m.try(strings.Repeat(" ", 1<<20+1), "learn", "--apply", "-").stderr, "longer than")
	wantText(t, "no file", m.try("", "learn", "--apply", "missing.json").stderr, "missing.json")
	m.wantNoByteOf("zanzibar")

	file := filepath.Join(m.root, "answer.json")
	putFile(t, file, "\ufeffHere it is:\r\n```json\r\n"+modelSays(nil, queueDecision()).Text+"\r\n```\r\n")
	wantText(t, "a fenced answer", m.run("learn", "--apply", file), "kept 1 change")
	m.wantWaiting(0)
}

func TestSessionWithNothingInItIsSettled(t *testing.T) {
	m, server := withModel(t)
	server.Script(modelSays(fields{"sessions": []fields{{"session": "s1", "title": "Greeting", "minor": true}}}))
	m.session("s1").prompt("Are you there today?").reply("Yes. How can I help?").endAndWait()
	wantCalls(t, server, 1)
	m.wantWaiting(0)
}

func TestAnswerGivenTwiceDoesNotPassForTheNext(t *testing.T) {
	m := parallelMachine(t)
	wantText(t, "with no request", m.offerAnswer(modelSays(nil)).stderr, "no request waits")
	for n := range 6 {
		m.run("import", m.queueTalk(fmt.Sprint("s", n)).save())
	}
	m.answerWith(nil, queueDecision())
	for _, again := range []modeltest.Reply{modelSays(nil, queueDecision()), modelSays(nil)} {
		wantText(t, "the second time", m.offerAnswer(again).stderr, "no request waits")
	}
	m.wantWaiting(1)
}

func TestFailedCallIsMadeUpForLater(t *testing.T) {
	m, server := withModel(t)
	server.Script(modeltest.Reply{Status: 404, Text: "model not found"}, modelSays(nil, queueDecision()))
	m.pack("s1")
	m.queueTalk("s1").endAndWait()
	wantText(t, "the next start", m.hook("session-start", fields{"session_id": "s2"}).message, "ollama pull qwen2.5-coder:7b")
	m.awaitWorkers()
	wantCalls(t, server, 1)
	m.settle()
	if len(m.byModel()) != 1 {
		t.Errorf("stored %+v", m.list())
	}
	wantNone(t, "status", m.run("status"), "sessions wait for the playbook")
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
	m.wantWaiting(1)
}

func TestSessionThatIsAlwaysRefusedHoldsNoOtherBack(t *testing.T) {
	m, server := withModel(t)
	server.Answer(func(call modeltest.Call) modeltest.Reply {
		if strings.Contains(call.Prompt, "pelican") {
			return modeltest.Reply{Text: "I cannot help with that."}
		}
		return modelSays(nil)
	})
	m.run("import", m.remark("odd", 2*time.Hour, "Rename the pelican module").save(), m.queueTalk("s1").save(), m.queueTalk("s2").save())
	for range 3 {
		wantText(t, "learn", m.try("", "learn").stderr, "Nothing is lost")
	}
	m.wantWaiting(1)

	// It is no longer sent unasked.
	calls := len(server.Calls())
	m.remark("odd", 2*time.Hour, "Rename the pelican module").endAndWait()
	wantCalls(t, server, calls)
}

func TestWhatWasTooLongIsSentAgain(t *testing.T) {
	m, server := withModel(t)
	tooLong := modeltest.Reply{Status: 400, Text: "the input length exceeds the context length"}
	server.Script(tooLong, tooLong, modelSays(nil, queueDecision()))
	m.pack("s1")
	m.queueTalk("s1").endAndWait()
	wantText(t, "the next start", m.saidToUser("s2"), "raise ollama.num_ctx")
	wantText(t, "learn", m.try("", "learn").stderr, "raise ollama.num_ctx")
	wantText(t, "with more room", m.run("learn"), "kept 1 change")
}
