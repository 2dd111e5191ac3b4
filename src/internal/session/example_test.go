package session_test

import (
	"fmt"

	"carryover/src/internal/agent"
	"carryover/src/internal/project"
	"carryover/src/internal/session"
)

// Events become steps, steps add up to a turn, and turns to a session.
func Example() {
	reducer := session.Reducer{Checkout: project.Checkout{Root: "/shop", Main: "/shop", Spelled: "/shop"}}
	state := session.Session{ID: "s1"}
	var turn *session.Turn
	for _, e := range []agent.Event{
		{Kind: agent.Prompt, Text: "Fix the total for <private>4471-99</private> orders"},
		{Kind: agent.FileEdit, Call: &agent.Call{File: "/shop/cart.go"}},
		{Kind: agent.Command, Dir: "/shop", Call: &agent.Call{Command: "go test ./... | tail", Output: "ok  \tshop\t0.1s"}},
		{Kind: agent.Reply, Text: "Orders paid with 4471-99 round to cents."},
	} {
		step := reducer.Reduce(e)
		if step.Opens {
			turn = session.NewTurn(step)
		}
		step = turn.Add(step)
		state.Add(turn, step)
	}
	state.AddTurn(turn)
	fmt.Println(state.Summary().Memory.Text)
	// Output:
	// Goal: Fix the total for orders
	// Outcome: Orders paid with [redacted] round to cents.
	// Files changed: cart.go
	// Verified: go test ./...
}
