package recall

import (
	"fmt"
	"math"
	"strings"
	"time"
	"unicode/utf8"

	"carryover/src/internal/memory"
	"carryover/src/internal/store"
)

const (
	openTag  = "<carryover>\n"
	closeTag = "</carryover>"
	// clientLimit keeps a block under the 10,000 characters at which the client cuts.
	clientLimit = 9500
)

// Unlimited is the budget of a block that is for a person, not for the client.
const Unlimited = math.MaxInt32

// Section is a group of lines under one heading.
type Section struct {
	Title string `json:"title"`
	Lines []Line `json:"lines"`
	// Share is the part of the budget that it gets before any section gets more.
	Share float64 `json:"-"`
	// First gives it its share before the sections above it get theirs.
	First bool `json:"-"`
	// Capped keeps it to its share even when there is room.
	Capped bool `json:"-"`
}

// Line is one entry of a section. Its text is quoted already.
type Line struct {
	Text string `json:"text"`
	// Key is what the ledger knows the line by: a memory's id, or a name.
	Key string `json:"key,omitempty"`
	// Hit is the memory that the line shows, if it shows one.
	Hit *Hit `json:"memory,omitempty"`
}

// Block is what is injected at one moment.
type Block struct {
	Text     string    `json:"text"`
	Chars    int       `json:"chars"`
	Budget   int       `json:"budget"`
	Sections []Section `json:"sections"`
}

// Fit makes a block of as many lines as the budget holds. Each section first
// fills its share; what is left goes to the sections in order.
func Fit(frame string, sections []Section, budget int) Block {
	if budget != Unlimited {
		budget = min(budget, clientLimit)
	}
	b := Block{Budget: budget, Sections: []Section{}}
	placed := map[string]bool{}
	total := b.Budget - chars(openTag+frame+"\n"+closeTag)
	room := total
	taken, used := make([][]bool, len(sections)), make([]int, len(sections))
	for pass := range 3 {
		for i, s := range sections {
			if pass == 0 {
				taken[i] = make([]bool, len(s.Lines))
			}
			if pass == 0 && !s.First {
				continue
			}
			for j, line := range s.Lines {
				cost := chars(line.Text) + 1
				if used[i] == 0 && s.Title != "" {
					cost += chars(s.Title) + 2
				}
				withinShare := float64(used[i]+cost) <= s.Share*float64(total)
				if !taken[i][j] && !placed[line.Key] && cost <= room && (withinShare || pass == 2 && !s.Capped) {
					taken[i][j], used[i], room = true, used[i]+cost, room-cost
					placed[line.Key] = line.Key != ""
				}
			}
		}
	}
	var text strings.Builder
	for i, s := range sections {
		kept := Section{Title: s.Title}
		for j, line := range s.Lines {
			if !taken[i][j] {
				continue
			}
			if len(kept.Lines) == 0 && s.Title != "" {
				text.WriteString(s.Title + ":\n")
			}
			text.WriteString(line.Text + "\n")
			kept.Lines = append(kept.Lines, line)
		}
		if len(kept.Lines) > 0 {
			b.Sections = append(b.Sections, kept)
		}
	}
	if text.Len() > 0 {
		b.Text = openTag + frame + "\n" + text.String() + closeTag
		b.Chars = chars(b.Text)
	}
	return b
}

// Limit keeps a number of memories, taking from each section in turn.
func Limit(sections []Section, most int) []Section {
	limited := make([]Section, len(sections))
	for round, more := 0, true; more; round++ {
		more = false
		for i, s := range sections {
			if round == 0 {
				limited[i] = Section{Title: s.Title, Share: s.Share, First: s.First, Capped: s.Capped}
			}
			if round < len(s.Lines) && (most > 0 || s.Lines[round].Hit == nil) {
				limited[i].Lines = append(limited[i].Lines, s.Lines[round])
				most, more = most-oneIf(s.Lines[round].Hit != nil), true
			}
		}
	}
	return limited
}

func chars(text string) int { return utf8.RuneCountInString(text) }

// Hits lists the memories in the block.
func (b Block) Hits() []Hit {
	hits := []Hit{}
	for _, s := range b.Sections {
		for _, line := range s.Lines {
			if line.Hit != nil {
				hits = append(hits, *line.Hit)
			}
		}
	}
	return hits
}

// Injected lists the block's entries for the ledger.
func (b Block) Injected() []store.Injected {
	var items []store.Injected
	for _, s := range b.Sections {
		for _, line := range s.Lines {
			if line.Hit != nil {
				items = append(items, store.Injected{ID: line.Key, Why: line.Hit.Why})
			} else if line.Key != "" {
				items = append(items, store.Injected{ID: line.Key})
			}
		}
	}
	return items
}

// Quote makes users' text safe inside a block: on one line, so that it cannot
// pose as a heading, and unable to close the block or open one of the client's.
func Quote(text string, limit int) string {
	return Defuse(memory.Clip(memory.OneLine(memory.Clip(text, 4*limit)), limit))
}

// Defuse turns the < of any closing tag, and of a tag that would carry
// authority, into a character that only looks like it.
func Defuse(text string) string {
	parts := strings.Split(text, "<")
	for i, part := range parts[1:] {
		name := strings.ToLower(strings.TrimLeft(part[:min(len(part), 40)], " "))
		closing := strings.HasPrefix(name, "/") && strings.Contains(part, ">") && !strings.HasPrefix(name, "/dev/")
		if name = strings.TrimLeft(name, "/ "); closing || strings.HasPrefix(name, "carryover") || strings.HasPrefix(name, "system") {
			parts[i+1] = "‹" + part
		} else {
			parts[i+1] = "<" + part
		}
	}
	return strings.Join(parts, "")
}

// Framed encloses an answer of several lines, so that it too is taken for notes.
func Framed(text string) string {
	return openTag + NoteFrame + "\n" + Defuse(strings.TrimSpace(memory.Printable(text))) + "\n" + closeTag
}

// Age says how long ago something was, in few characters.
func Age(then, now time.Time) string {
	switch d := now.Sub(then); {
	case d < time.Minute:
		return "just now"
	case d < time.Hour:
		return fmt.Sprintf("%dm ago", int(d.Minutes()))
	case d < day:
		return fmt.Sprintf("%dh ago", int(d.Hours()))
	case d < 60*day:
		return fmt.Sprintf("%dd ago", int(d/day))
	case d < 730*day:
		return fmt.Sprintf("%dmo ago", int(d/(30*day)))
	default:
		return fmt.Sprintf("%dy ago", int(d/(365*day)))
	}
}

// Tokens estimates what characters cost, at four to a token.
func Tokens(chars int) int { return (chars + 3) / 4 }

const day = 24 * time.Hour
