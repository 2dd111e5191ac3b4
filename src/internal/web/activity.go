package web

import (
	"time"

	"carryover/src/internal/memory"
	"carryover/src/internal/search"
	"carryover/src/internal/search/rank"
	"carryover/src/internal/worker/status"
)

type activeSession struct {
	ID   string    `json:"id"`
	Last time.Time `json:"last"`
	// Title is empty until the session has left a summary.
	Title string `json:"title"`
}

func activeSessions(c *call) ([]activeSession, error) {
	limit := c.number("limit", 100, 1, 1000)
	found, err := status.Sessions(c.Workspace, limit)
	sessions := []activeSession{}
	for _, s := range found {
		sessions = append(sessions, activeSession{ID: s.ID, Last: s.Last, Title: search.TitleOf(memory.Memory{Text: s.Summary})})
	}
	return sessions, err
}

type sessionActivity struct {
	status.Activity
	rank.Origin
}

// activity is that of the named session, or else of the latest.
func activity(c *call) (a sessionActivity, err error) {
	session, err := status.FindSession(c.Workspace, c.param("session"))
	if err != nil {
		return a, err
	}
	a.Activity, err = status.ReadActivity(c.Workspace, session)
	if err != nil {
		return a, err
	}
	a.Origin, err = search.OriginOf(c.Workspace, session)
	return a, err
}
