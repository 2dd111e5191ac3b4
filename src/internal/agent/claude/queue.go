package claude

import (
	"slices"
	"strings"

	"carryover/src/internal/agent"
)

// queue follows the prompts that were typed while Claude worked. Older clients
// hand such a prompt to Claude and record nothing but its way through their queue.
type queue struct {
	waiting []agent.Event
	// sent have left the queue, and no record of their own has been seen.
	sent []agent.Event
}

func (q *queue) follow(rec *record, base agent.Event) {
	text := agent.TextOf(rec.Content)
	switch rec.Operation {
	case "enqueue":
		if !strings.HasPrefix(text, `{"task_id":`) { // the start of a background task only takes a place in the queue
			base.Text = text
		}
		base.Queued = true
		base.Aside = true
		q.waiting = append(q.waiting, base)
	case "popAll": // the user took them back to edit them
		q.waiting = nil
	case "dequeue", "remove":
		if len(q.waiting) == 0 {
			return
		}
		at := max(0, indexOf(q.waiting, text))
		// A client that gives a reason also gives each prompt that it sends a record.
		if rec.Reason == "" {
			q.sent = append(q.sent, q.waiting[at])
		}
		q.waiting = slices.Delete(q.waiting, at, at+1)
	}
}

// recorded notes that a queued prompt has a record of its own, before or after it leaves the queue.
func (q *queue) recorded(text string) {
	at := indexOf(q.waiting, text)
	if at >= 0 {
		q.waiting[at].Text = ""
	}
	q.sent = slices.DeleteFunc(q.sent, func(sent agent.Event) bool { return strings.Contains(text, strings.TrimSpace(sent.Text)) })
}

// drain returns the prompts that Claude got without a record.
func (q *queue) drain() []agent.Event {
	sent := q.sent
	q.sent = nil
	return sent
}

func indexOf(prompts []agent.Event, text string) int {
	return slices.IndexFunc(prompts, func(e agent.Event) bool { return text != "" && e.Text == text })
}
