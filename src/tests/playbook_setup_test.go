//go:build unix

package tests

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-json"

	"carryover/src/internal/memory"
	"carryover/src/internal/model/modeltest"
	"carryover/src/internal/playbook"
)

// withModel is a machine whose keeper is a mock Ollama.
func withModel(t *testing.T, env ...string) (*machine, *modeltest.Server) {
	t.Parallel()
	server := modeltest.Ollama(t)
	server.Answer(func(modeltest.Call) modeltest.Reply { return modelSays(nil) })
	return newMachine(t, append([]string{"CARRYOVER_SUMMARIZER=ollama", "CARRYOVER_OLLAMA_URL=" + server.URL}, env...)...), server
}

// modelItem is a change that adds an entry.
func modelItem(kind, text, quote string) fields {
	return fields{"op": "add", "kind": kind, "text": text, "quote": quote}
}

// standingWish adds a preference to every briefing.
func standingWish(text, quote string) fields {
	return modelItem("preference", text, quote).and("always", true)
}

func confirming(id, quote string) fields { return fields{"op": "confirm", "id": id, "quote": quote} }

func retiring(id, quote string) fields { return fields{"op": "retire", "id": id, "quote": quote} }

func rewriting(id, text, quote string) fields {
	return fields{"op": "rewrite", "id": id, "text": text, "quote": quote}
}

// and sets one more field.
func (f fields) and(name string, value any) fields {
	f[name] = value
	return f
}

// cuedBy gives a change its words.
func (f fields) cuedBy(words ...string) fields { return f.and("words", words) }

// accounted is the part of an answer that tells of its only session.
func accounted(title, outcome string, open ...string) fields {
	return fields{"sessions": []fields{{"session": "s1", "title": title, "outcome": outcome, "open": open}}}
}

// modelSays is an answer with these changes, and whatever else is given.
func modelSays(more fields, changes ...fields) modeltest.Reply {
	all := fields{"changes": append([]fields{}, changes...)}
	maps.Copy(all, more)
	text, _ := json.Marshal(all)
	return modeltest.Reply{Text: string(text)}
}

// request is what waits for the keeper, without the instructions.
func (m *machine) request(flags ...string) string {
	m.t.Helper()
	whole := m.run(append([]string{"learn", "--next"}, flags...)...)
	_, request, _ := strings.Cut(whole, "}]}\n\n")
	if whole != "" && request == "" {
		m.t.Fatalf("the instructions have no end:\n%s", whole)
	}
	return request
}

// offerAnswer gives `learn --apply` an answer.
func (m *machine) offerAnswer(reply modeltest.Reply) outcome {
	m.t.Helper()
	return m.try(reply.Text, "learn", "--apply", "-")
}

// answerWith answers the request that waits. The answer as a whole must be of use.
func (m *machine) answerWith(more fields, changes ...fields) (result playbook.Result) {
	m.t.Helper()
	m.request()
	o := m.try(modelSays(more, changes...).Text, "learn", "--json", "--apply", "-")
	if o.code != 0 {
		m.t.Fatalf("the answer was refused: %+v", o)
	}
	must(m.t, json.Unmarshal([]byte(o.stdout), &result))
	return result
}

// taught ends the session and has the changes made, all of which must pass. It returns the id of the first one's entry.
func (s *session) taught(changes ...fields) string {
	s.m.t.Helper()
	s.endAndWait()
	result := s.m.answerWith(nil, changes...)
	if len(result.Dropped) > 0 {
		s.m.t.Fatalf("dropped: %v", result.Dropped)
	}
	return result.Kept[0].ID
}

// refused ends the session, and wants a change that is true to the digest to be dropped for a reason.
func (s *session) refused(change fields, why string) {
	s.m.t.Helper()
	s.endAndWait()
	result := s.m.answerWith(nil, change)
	if len(result.Dropped) != 1 || !strings.Contains(result.Dropped[0].Why, why) {
		s.m.t.Errorf("it should be dropped since %s: %+v", why, result)
	}
}

// remark is a session of one turn, which took place so long ago.
func (m *machine) remark(id string, ago time.Duration, prompt string) *session {
	s := m.session(id)
	s.at = time.Now().Add(-ago)
	return s.prompt(prompt).reply("That is done, and it works.")
}

// remarkNow is a session of one turn, which is later than all that the test has done so far.
func (m *machine) remarkNow(id, prompt string) *session {
	now := time.Now().UTC().Format(time.RFC3339Nano)
	s := m.session(id).record(fields{"type": "user", "timestamp": now, "message": fields{"content": prompt}})
	return s.record(fields{"type": "assistant", "timestamp": now, "message": fields{"content": []fields{{"type": "text", "text": "Done."}}}})
}

// toldAt is what a window is told at a prompt.
func (m *machine) toldAt(session, prompt string) string {
	m.t.Helper()
	return m.hook("user-prompt-submit", fields{"session_id": session, "prompt": prompt}).context
}

// saidToUser is what the user reads when a session starts.
func (m *machine) saidToUser(session string) string {
	m.t.Helper()
	return m.hook("session-start", fields{"session_id": session, "source": "startup"}).message
}

func (m *machine) wantWaiting(sessions int, flags ...string) {
	m.t.Helper()
	cost := jsonOf[playbook.Cost](m, append([]string{"learn", "--dry-run"}, flags...)...)
	if cost.Sessions != sessions {
		m.t.Errorf("%d sessions wait, not %d", cost.Sessions, sessions)
	}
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
	return modelItem("decision", "The order queue is in Postgres because the broker lost orders.", queueReason).cuedBy("order queue")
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

// sessionsOf imports one session for each prompt, a minute apart.
func (m *machine) sessionsOf(name string, prompts ...string) {
	m.t.Helper()
	start := time.Now().Add(-time.Hour).Add(time.Duration(len(m.list("--kind", "summary"))) * time.Minute)
	args := []string{"import"}
	for i, prompt := range prompts {
		s := m.session(fmt.Sprint(name, i))
		s.at = start.Add(time.Duration(i) * time.Minute)
		args = append(args, s.prompt(prompt).edit("billing/invoice.go").reply("That is done, and it works.").save())
	}
	m.run(args...)
}

func (m *machine) active(kind string) []string {
	m.t.Helper()
	return textsOf(m.list("--kind", kind, "--status", "active"))
}
