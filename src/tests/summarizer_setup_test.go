//go:build unix

package tests

import (
	"fmt"
	"strings"
	"testing"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
	"carryover/src/internal/model/modeltest"
)

// withModel is a machine whose summariser is a mock Ollama.
func withModel(t *testing.T, env ...string) (*machine, *modeltest.Server) {
	t.Parallel()
	server := modeltest.Ollama(t)
	server.Answer(func(modeltest.Call) modeltest.Reply { return modelSays(nil) })
	return newMachine(t, append([]string{"CARRYOVER_SUMMARIZER=ollama", "CARRYOVER_OLLAMA_URL=" + server.URL}, env...)...), server
}

func modelItem(kind, text, quote string) fields {
	return fields{"kind": kind, "text": text, "quote": quote}
}

// modelSays is an answer with these items, and whatever else is given.
func modelSays(more fields, items ...fields) modeltest.Reply {
	all := fields{"items": append([]fields{}, items...)}
	for name, value := range more {
		all[name] = value
	}
	text, _ := json.Marshal(all)
	return modeltest.Reply{Text: string(text)}
}

const (
	queueReason = "the broker lost orders whenever it restarted"
	queueRule   = "never touch the billing tables"
)

// queueTalk is a short session with a decision and a rule in it.
func (m *machine) queueTalk(id string) *session {
	return m.session(id).prompt("Move the order queue to Postgres, and "+queueRule+".").edit("queue.go").
		bash("go test ./...", "ok  \tshop\t0.1s").reply("The queue is in Postgres now, because " + queueReason + ".")
}

func queueDecision() fields {
	return modelItem("decision", "The order queue is in Postgres because the broker lost orders.", queueReason)
}

// chatter adds turns of about 2 kB of digest and 40 kB of transcript each.
func (s *session) chatter(turns int) *session {
	for range turns {
		n := len(s.lines)
		s.prompt(fmt.Sprintf("Explain part%d of the design. %s", n, strings.Repeat("Say more about it. ", 50))).
			bash("cat notes.txt", strings.Repeat("filler ", 6000)).reply(strings.Repeat("It works as follows. ", 45))
	}
	return s
}

// endAndWait saves the transcript, ends the session and waits for the workers.
func (s *session) endAndWait() {
	s.m.t.Helper()
	s.save()
	s.hook("session-end", nil)
	s.m.awaitWorkers()
}

func (m *machine) byModel() (found []memory.Memory) {
	m.t.Helper()
	for _, stored := range m.list() {
		if stored.Source == memory.ByModel {
			found = append(found, stored)
		}
	}
	return found
}

func sentTo(server *modeltest.Server) (prompts string) {
	for _, call := range server.Calls() {
		prompts += call.Prompt + strings.Join(call.Input, "\n") + "\n"
	}
	return prompts
}

func wantCalls(t *testing.T, server *modeltest.Server, want int) {
	t.Helper()
	if got := len(server.Calls()); got != want {
		t.Fatalf("%d calls, not %d", got, want)
	}
}
