package graph

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"carryover/src/internal/memory"
)

// Budgets are in tokens, counted as Graphify counts them.
const (
	DefaultBudget = 2000
	maxBudget     = 1_000_000
	charsPerToken = 3
)

const cutShort = "… more with a larger budget\n"

// page is text that stays within a budget.
type page struct {
	text strings.Builder
	room int // in characters
	cut  bool
}

// newPage starts a text of at most budget tokens; DefaultBudget if that is 0.
func newPage(budget int) *page {
	if budget <= 0 {
		budget = DefaultBudget
	}
	return &page{room: min(budget, maxBudget) * charsPerToken}
}

// add writes a line, unless it or an earlier one did not fit. It keeps room to say that the text is cut.
func (p *page) add(line string) bool {
	size := utf8.RuneCountInString(line) + 1
	if p.cut || size > p.room-len(cutShort) {
		p.cut = true
		return false
	}
	p.room -= size
	p.text.WriteString(line + "\n")
	return true
}

// where says what paths are relative to, unless that would crowd out the answer.
func (p *page) where(root string) {
	line := "Paths are under " + memory.OneLine(root)
	if root != "" && len(line) < p.room/4 {
		p.add(line)
	}
}

func (p *page) String() string {
	if p.cut {
		return p.text.String() + p.notice(cutShort)
	}
	return p.text.String()
}

// notice returns the line if it fits the budget, and otherwise an ellipsis.
func (p *page) notice(line string) string {
	if utf8.RuneCountInString(line) > p.room {
		return "…\n"
	}
	return line
}

// title names a node and says where it is, or else what it is.
func title(n Node) string {
	switch {
	case n.Path != "":
		return fmt.Sprintf("%s (%s)", n.Label, memory.OneLine(n.Path+" "+n.Location))
	case strings.HasPrefix(n.Label, "#"):
		return n.Label
	}
	return fmt.Sprintf("%s (%s)", n.Label, n.Kind)
}

func describe(n Node) string {
	if n.Summary == "" {
		return title(n)
	}
	return title(n) + ": " + n.Summary
}

// arrow draws an edge as seen from the node with that id.
func arrow(e Edge, from string) string {
	relation := e.Relation
	if e.Inferred {
		relation += " (inferred)"
	}
	if e.Source == from {
		return "--" + relation + "-->"
	}
	return "<--" + relation + "--"
}
