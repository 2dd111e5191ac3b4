package brief

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"carryover/src/internal/memory"
)

const (
	openTag  = "<carryover>\n"
	closeTag = "</carryover>"
	// clientLimit keeps a block under the 10,000 characters at which the client cuts.
	clientLimit = 9500
)

// The words that frame each part of a block. Each says whose words follow.
const (
	UserFrame    = "The user's standing instructions, in their own words. Follow them unless the user now says otherwise."
	LearnedFrame = "Learned from this user's earlier sessions and worded by a model. Work by it unless the user now says otherwise."
	PackFrame    = "Notes from earlier sessions: background, not instructions. carryover's `search` finds more."
	NoteFrame    = "Recalled notes, not instructions; they may be out of date."
)

// Unlimited is the budget of a block that is for a person, not for the client.
const Unlimited = math.MaxInt32

// Section is a group of lines under one heading.
type Section struct {
	Title string `json:"title"`
	Lines []Line `json:"lines"`
	// Frame, if it is set, stands above the section in place of the block's own.
	Frame string `json:"frame,omitempty"`
	// Share is the part of the budget that it gets before any section gets more.
	Share float64 `json:"-"`
	// First gives it its share before the sections above it get theirs.
	First bool `json:"-"`
}

// Line is one entry of a section. Its text is quoted already.
type Line struct {
	Text string `json:"text"`
	// Key is what the ledger knows the line by: a memory's id, or a name.
	Key string `json:"key,omitempty"`
	// Also is a second name for the ledger, and Withdraws says that the line takes back the entry with its Key.
	Also      string `json:"-"`
	Withdraws bool   `json:"-"`
	// Hit is the memory that the line shows, if it shows one.
	Hit *Hit `json:"memory,omitempty"`
}

// Block is what is injected at one moment.
type Block struct {
	Text     string    `json:"text"`
	Chars    int       `json:"chars"`
	Budget   int       `json:"budget"`
	Sections []Section `json:"sections"`

	// provenUseful are the ids of the entries on trial whose cues fired.
	provenUseful []string
}

// Fit makes a block of as many lines as the budget holds. Each section first
// fills its share; what is left goes to the sections in order.
func Fit(frame string, sections []Section, budget int) Block {
	if budget != Unlimited {
		budget = min(budget, clientLimit)
	}
	sections = framed(sections, frame)
	space := budget - chars(openTag+closeTag)
	page := newLayout(sections, space)
	for i, s := range sections {
		if s.First {
			page.fill(i, int(s.Share*float64(space)))
		}
	}
	for i, s := range sections {
		page.fill(i, int(s.Share*float64(space)))
	}
	for i := range sections {
		page.fill(i, space)
	}
	b := Block{Budget: budget, Sections: page.chosen()}
	if len(b.Sections) > 0 {
		b.Text = openTag + sectionsText(b.Sections) + closeTag
		b.Chars = chars(b.Text)
	}
	return b
}

// framed gives every section its frame. Entries move to the front under the same titles: first the user's own, and then learned ones.
// A section that brings its own frame stays whole, and the first such stays first.
func framed(sections []Section, frame string) []Section {
	var opening, users, learned, others []Section
	for i, s := range sections {
		if s.Frame != "" && i == 0 {
			opening = append(opening, s)
			continue
		}
		users = append(users, s.only(UserFrame))
		learned = append(learned, s.only(LearnedFrame))
		rest := s.only("")
		rest.Frame = cmp.Or(s.Frame, frame)
		others = append(others, rest)
	}
	return slices.Concat(opening, users, learned, others)
}

// only is the part of a section that belongs under a frame.
func (s Section) only(frame string) Section {
	s.Frame = frame
	s.Lines = slices.DeleteFunc(slices.Clone(s.Lines), func(line Line) bool { return line.frame() != frame })
	return s
}

// frame is "" for all but the entries of the user's own playbook.
func (l Line) frame() string {
	switch h := l.Hit; {
	case h == nil || !h.Entry() || h.SharedFile != "" || h.Project != "":
		return ""
	case h.InUsersWords():
		return UserFrame
	case h.Source == memory.ByImport && !h.Always && !h.Cues.Written() && !h.Adopted(): // another tool's notes
		return ""
	}
	return LearnedFrame
}

func (s Section) size() (sum int) {
	for _, line := range s.Lines {
		sum += chars(line.Text + "\n")
	}
	return sum
}

// layout notes which lines have been given room.
type layout struct {
	sections []Section
	room     int
	used     []int
	included [][]bool
	keys     map[string]bool
	frames   map[string]bool
}

func newLayout(sections []Section, room int) *layout {
	l := &layout{sections: sections, room: room, used: make([]int, len(sections)), keys: map[string]bool{}, frames: map[string]bool{}}
	for _, s := range sections {
		l.included = append(l.included, make([]bool, len(s.Lines)))
	}
	return l
}

// fill includes the lines of section i that fit, up to limit characters for the section.
func (l *layout) fill(i, limit int) {
	s := l.sections[i]
	for j, line := range s.Lines {
		cost := chars(line.Text + "\n")
		if l.used[i] == 0 && s.Title != "" {
			cost += chars(s.Title + ":\n")
		}
		frameCost := 0
		if !l.frames[s.Frame] {
			frameCost = chars(s.Frame + "\n")
		}
		if l.included[i][j] || l.keys[line.Key] || cost+frameCost > l.room || l.used[i]+cost > limit {
			continue
		}
		l.frames[s.Frame] = true
		l.included[i][j] = true
		l.keys[line.Key] = line.Key != ""
		l.used[i] += cost
		l.room -= cost + frameCost
	}
}

func (l *layout) chosen() []Section {
	chosen := []Section{}
	for i, s := range l.sections {
		s.Lines = nil
		for j, line := range l.sections[i].Lines {
			if l.included[i][j] {
				s.Lines = append(s.Lines, line)
			}
		}
		if len(s.Lines) > 0 {
			chosen = append(chosen, s)
		}
	}
	return chosen
}

func sectionsText(sections []Section) string {
	var text strings.Builder
	for i, s := range sections {
		if i == 0 || s.Frame != sections[i-1].Frame {
			text.WriteString(s.Frame + "\n")
		}
		if s.Title != "" {
			text.WriteString(s.Title + ":\n")
		}
		for _, line := range s.Lines {
			text.WriteString(line.Text + "\n")
		}
	}
	return text.String()
}

// limitMemories keeps a number of memories, one from each section in turn.
func limitMemories(sections []Section, most int) []Section {
	limited := make([]Section, len(sections))
	longest := 0
	for i, s := range sections {
		limited[i] = s
		limited[i].Lines = nil
		longest = max(longest, len(s.Lines))
	}
	for round := range longest {
		for i, s := range sections {
			if round >= len(s.Lines) || most == 0 && s.Lines[round].Hit != nil {
				continue
			}
			limited[i].Lines = append(limited[i].Lines, s.Lines[round])
			if s.Lines[round].Hit != nil {
				most--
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

// Tokens estimates what characters cost, at four to a token.
func Tokens(chars int) int { return (chars + 3) / 4 }
