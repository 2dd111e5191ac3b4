//go:build unix

package tests

import (
	"strings"
	"testing"

	"carryover/src/internal/model/modeltest"
)

func TestCompressCallsTheSummariserUnderTheCap(t *testing.T) {
	m, server := withModel(t, "CARRYOVER_SUMMARIZER_DAILY_CALLS=1", "DISABLE_AUTO_COMPRESSION=1")
	server.Script(modelSays(nil, queueDecision()))
	first := m.queueTalk("s1").save()
	wantText(t, "compress", m.run("compress", first), "Made 1 call: kept 1 item")
	m.run("compress", first)
	wantText(t, "compress", m.try("", "compress", m.queueTalk("s2").save()).stderr, "daily cap")
	wantCalls(t, server, 1)
	if len(m.byModel()) != 1 {
		t.Errorf("stored %+v", m.list())
	}
}

func TestCompressNeedsNoModel(t *testing.T) {
	t.Parallel()
	for _, setting := range []string{"CARRYOVER_SUMMARIZER=auto", "CARRYOVER_SUMMARIZER=none"} {
		m := newMachine(t, setting)
		wantNone(t, setting, m.run("compress", m.queueTalk("s1").save()), "Summarising")
	}
}

func TestPieceWithAnEmptyAnswerIsSentAgain(t *testing.T) {
	m, server := withModel(t)
	server.Script(modeltest.Reply{Empty: true}, modeltest.Reply{Empty: true}, modelSays(nil, queueDecision()))
	path := m.queueTalk("s1").save()
	wantText(t, "compress", m.try("", "compress", path).stderr, "answer was empty")
	wantText(t, "compress", m.run("compress", path), "kept 1 item")
}

func TestPiecesShrinkToTheContextOfLlamaCpp(t *testing.T) {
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
