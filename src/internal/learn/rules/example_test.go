package rules_test

import (
	"fmt"

	"carryover/src/internal/agent"
	"carryover/src/internal/learn/rules"
	"carryover/src/internal/project"
)

// Events become steps, steps add up to a turn, and turns to a session.
func Example() {
	reducer := rules.Reducer{Checkout: project.Checkout{Root: "/shop", Main: "/shop", Spelled: "/shop"}}
	session := rules.Session{ID: "s1"}
	var turn *rules.Turn
	for _, e := range []agent.Event{
		{Kind: agent.Prompt, Text: "Fix the total for <private>card 4471-99</private> orders"},
		{Kind: agent.FileEdit, Call: &agent.Call{File: "/shop/cart.go"}},
		{Kind: agent.Command, Dir: "/shop", Call: &agent.Call{Command: "go test ./... | tail", Output: "ok  \tshop\t0.1s"}},
		{Kind: agent.Reply, Text: "Done! Orders paid with 4471-99 round to cents."},
	} {
		step := reducer.Reduce(e)
		if step.Opens {
			turn = rules.NewTurn(step)
		}
		step = turn.Add(step)
		session.Add(turn, step)
	}
	session.AddTurn(turn)
	fmt.Println(session.Summary().Memory.Text)
	// Output:
	// Goal: Fix the total for orders
	// Outcome: Orders paid with [redacted] round to cents.
	// Files changed: cart.go
	// Verified: go test ./...
}
