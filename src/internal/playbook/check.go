package playbook

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"carryover/src/internal/memory"
	"carryover/src/internal/search/words"
	"carryover/src/internal/store"
)

// fault is why a change is dropped.
type fault struct {
	why string
	// sound says that the change was true to the digest, and only not the keeper's to make.
	sound bool
	// name is the part of its text that the evidence lacks. It is shown, but never logged.
	name string
}

func (f *fault) Error() string { return f.why }

func unfounded(format string, args ...any) error { return &fault{why: fmt.Sprintf(format, args...)} }

func forbidden(why string) error { return &fault{why: why, sound: true} }

// proved is a change that the digest bears out.
type proved struct {
	change
	// said is the line that it quotes.
	said line
	// target is the entry that it changes, as that was before the answer, and merged are those that it takes in.
	target entry
	merged []entry
	// everywhere says that the user called it a rule for all their projects.
	everywhere bool
}

func isWish(kind memory.Kind) bool { return kind == memory.Preference || kind == memory.Constraint }

// checker proves the changes of one answer.
type checker struct {
	evidence evidence
	find     func(id string) (entry, error)
	// cited are the lines that have confirmed each entry, so that the same words in two sessions count twice.
	cited map[string][]string
}

func (c *checker) prove(asked change) (p proved, err error) {
	p.change = asked
	p.Op = op(strings.ToLower(strings.TrimSpace(string(p.Op))))
	p.Kind = memory.Kind(strings.ToLower(strings.TrimSpace(string(p.Kind))))
	p.Text = memory.OneLine(p.Text)
	if !slices.Contains([]op{add, confirm, rewrite, retire}, p.Op) {
		return p, unfounded("its op is none of add, confirm, rewrite and retire")
	}
	for _, step := range []func(*proved) error{c.findEntries, c.findQuote, (*proved).checkSpeaker, c.checkText, c.checkLimits} {
		if err := step(&p); err != nil {
			return p, err
		}
	}
	return p, nil
}

func (c *checker) findEntries(p *proved) (err error) {
	if p.Op == add {
		return nil
	}
	p.target, err = c.find(strings.TrimSpace(p.ID))
	if errors.Is(err, store.ErrNotFound) {
		return unfounded("no entry of the playbook has its id")
	}
	if err != nil || p.Op != rewrite {
		return err
	}
	for _, id := range p.Merges {
		merged, err := c.find(strings.TrimSpace(id))
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
		if err == nil && merged.ID != p.target.ID && !merged.protected() && merged.SharedFile == "" {
			p.merged = append(p.merged, merged)
		}
	}
	return nil
}

func (c *checker) findQuote(p *proved) error {
	lines := c.evidence.quoting(p.Quote)
	if len(lines) == 0 {
		return unfounded("its quote is not in the digest, or is too short to prove anything")
	}
	p.said = lines[0]
	p.Quote = strings.TrimPrefix(memory.OneLine(p.Quote), string(p.said.voice)+": ")
	if p.Op == confirm {
		uncited := func(l line) bool {
			return l.voice == lines[0].voice && !slices.Contains(c.cited[p.target.ID], l.session)
		}
		p.said = lines[max(0, slices.IndexFunc(lines, uncited))]
		c.cited[p.target.ID] = append(c.cited[p.target.ID], p.said.session)
	}
	p.everywhere = slices.ContainsFunc(c.evidence.quoting(p.Everywhere), func(l line) bool {
		return l.voice == typed && l.session == p.said.session
	})
	return nil
}

// wish reports whether the change is about how the user wants work done.
func (p *proved) wish() bool {
	takesInWish := slices.ContainsFunc(p.merged, func(e entry) bool { return isWish(e.Kind) })
	return isWish(p.Kind) && (p.Op == add || p.Op == rewrite) || isWish(p.target.Kind) || takesInWish
}

func (p *proved) checkSpeaker() error {
	if p.wish() && p.said.voice != typed {
		return unfounded("a preference must quote a USER line")
	}
	return nil
}

func (c *checker) checkText(p *proved) error {
	if p.Op == confirm || p.Op == retire {
		return nil
	}
	if p.Kind == "" {
		p.Kind = p.target.Kind
	}
	switch {
	case !slices.Contains(memory.EntryKinds, p.Kind):
		return unfounded("its kind is none of preference, fact, decision, failure, pitfall and procedure")
	case len(words.ReadWording(p.Text)) < 2 || utf8.RuneCountInString(p.Text) > maxEntry:
		return unfounded("its text must be a statement of at most %d characters", maxEntry)
	}
	known := c.evidence.sourcesFor(p.said.session, isWish(p.Kind))
	for _, e := range append(p.merged, p.target) {
		known = append(known, plain(e.Text))
	}
	name := known.lacks(p.Text)
	if name != "" {
		return &fault{why: "its text names a command, path or address that its evidence lacks", name: name}
	}
	return nil
}

// checkLimits drops a change whose limit cannot be read, since without its limit it would be false.
func (c *checker) checkLimits(p *proved) error {
	if p.Until != nil && *p.Until != "" {
		day, _, _ := strings.Cut(strings.TrimSpace(*p.Until), "T")
		if _, err := time.Parse(time.DateOnly, day); err != nil {
			return unfounded("its until is no day such as 2027-01-08")
		}
		p.Until = &day
	}
	if p.Branch != nil && *p.Branch != "" {
		p.Branch = new(memory.OneLine(*p.Branch))
		named := len(words.ReadWording(*p.Branch)) > 0 && c.evidence.sourcesFor(p.said.session, false).hasCommands(plain(*p.Branch))
		if *p.Branch != p.target.Branch && !named {
			return unfounded("its branch is not in the digest")
		}
	}
	return nil
}

// mayAlter says why a change may not reword, end or bring back an entry, or nil.
func (p proved) mayAlter(e entry) error {
	switch {
	case e.SharedFile != "":
		return forbidden("the entry is the team's, and is changed in its file")
	case e.protected() && (p.said.voice != typed || !p.said.at.After(e.UpdatedAt)):
		return forbidden("the entry is the user's, and only their own later words change it")
	case e.Global && !p.everywhere:
		return forbidden("the entry holds in all projects, and the user spoke only of this one")
	case e.SessionID != "" && p.said.at.Before(e.LastSeen) && p.said.session != e.SessionID:
		return forbidden("the entry is newer than the words that are quoted")
	}
	return nil
}

// tidyCues keeps the distinct cues that are neither too short to tell anything nor too long to store.
func tidyCues(shortest int, lists ...[]string) (kept []string) {
	for _, cue := range slices.Concat(lists...) {
		cue = strings.Trim(memory.OneLine(cue), "`")
		known := slices.ContainsFunc(kept, func(other string) bool { return strings.EqualFold(other, cue) })
		if len(cue) >= shortest && len(cue) <= memory.MaxCue && !known {
			kept = append(kept, cue)
		}
	}
	return kept[max(0, len(kept)-memory.MaxCues):]
}

// tidyFiles spells a change's files from the checkout's root, and leaves out excluded ones.
func (k *Keeper) tidyFiles(files []string) (kept []string) {
	excluded := k.w.ExcludedFiles(k.w.Project.Root)
	for _, file := range tidyCues(1, files) {
		rel, inside := k.w.Project.Rel("", file)
		if inside && filepath.IsAbs(file) {
			file = rel
		}
		if excluded == nil || !excluded(file) {
			kept = append(kept, strings.TrimPrefix(file, "./"))
		}
	}
	return kept
}
