package search

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"carryover/src/internal/brief"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/gitlog"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/words"
	"carryover/src/internal/session"
	"carryover/src/internal/store"
)

const day = 24 * time.Hour

// How many of each an explanation holds.
const (
	whyCommits  = 5
	whySessions = 5
	whyTurns    = 6
	whyReasons  = 10
)

// Explanation is what is known of why some code is as it is.
type Explanation struct {
	File    string   `json:"file"`
	Commits []Change `json:"commits"`
	// Sessions made those commits or, if none is known to, were the last to change the file.
	Sessions []Session `json:"sessions"`
	// Turns are the episodes in which those sessions worked on the file.
	Turns    []memory.Memory `json:"turns"`
	Reasons  []memory.Memory `json:"reasons"`
	DeadEnds []memory.Memory `json:"dead_ends"`
}

// Change is a commit that git blames, with the session that made it if that is known.
type Change struct {
	gitlog.Commit
	SessionID string `json:"session_id,omitempty"`
}

// Why explains a file, given as FILE, FILE:LINE or FILE:FIRST-LAST. Without git it says what sessions alone can.
func Why(w *workspace.Workspace, place string) (Explanation, error) {
	file, first, last, err := readPlace(place)
	if err != nil {
		return Explanation{}, err
	}
	e := Explanation{File: w.FilePath(file), Commits: []Change{}, Sessions: []Session{}}
	e.Turns, e.Reasons, e.DeadEnds = []memory.Memory{}, []memory.Memory{}, []memory.Memory{}
	if !filepath.IsLocal(e.File) {
		return e, fmt.Errorf("%s is outside project %s; run this in the file's own project", file, w.Project.Name)
	}
	if w.TouchesExcluded(memory.Memory{Files: []string{e.File}}) {
		return e, fmt.Errorf("the exclude setting covers %s; see `carryover config`", e.File)
	}
	e.blame(w, first, last)
	st, err := w.Store()
	if st == nil {
		return e, err
	}
	if err := e.findSessions(w); err != nil {
		return e, err
	}
	return e, e.findMemories(st)
}

func readPlace(place string) (file string, first, last int, err error) {
	file = strings.TrimSpace(place)
	if file == "" {
		return "", 0, 0, errors.New("name a file, as FILE or FILE:LINE")
	}
	colon := strings.LastIndexByte(file, ':')
	lines := file[colon+1:]
	if colon <= 0 || strings.Trim(lines, "0123456789-") != "" {
		return file, 0, 0, nil
	}
	from, to, _ := strings.Cut(lines, "-")
	first, firstErr := strconv.Atoi(from)
	last, lastErr := strconv.Atoi(cmp.Or(to, from))
	if firstErr != nil || lastErr != nil || first < 1 || last < first {
		return "", 0, 0, fmt.Errorf("cannot read %q as lines: give one from 1 on, or a range such as 10-20", lines)
	}
	return file[:colon], first, last, nil
}

func (e *Explanation) blame(w *workspace.Workspace, first, last int) {
	if !w.Project.InGit() {
		return
	}
	commits, err := gitlog.Repository{Dir: w.Project.Root, Environ: w.Env.Environ()}.Blame(e.File, first, last, whyCommits)
	if err != nil {
		w.Warnf("this is without git's history: %v", err)
	}
	for _, c := range commits {
		c.Subject, c.Body = session.CommitMessage(c.Subject, c.Body)
		e.Commits = append(e.Commits, Change{Commit: c})
	}
}

func (e *Explanation) findSessions(w *workspace.Workspace) error {
	changers, err := Sessions(w, SessionQuery{Filter: store.Filter{File: e.File}})
	if err != nil {
		return err
	}
	for i, c := range e.Commits {
		// The file may have been renamed, or changed by a command: the sessions of that day are asked too.
		around, err := Sessions(w, SessionQuery{Filter: store.Filter{Since: c.At.Add(-day), Until: c.At.Add(time.Minute)}})
		if err != nil {
			return err
		}
		makers := slices.DeleteFunc(around, func(s Session) bool { return !s.made(c.Commit) })
		makers = append(makers, slices.DeleteFunc(slices.Clone(changers), func(s Session) bool { return !s.made(c.Commit) })...)
		if len(makers) == 0 {
			continue
		}
		e.Commits[i].SessionID = makers[0].ID
		for _, maker := range makers {
			if !slices.ContainsFunc(e.Sessions, func(s Session) bool { return s.ID == maker.ID }) {
				e.Sessions = append(e.Sessions, maker)
			}
		}
	}
	if len(e.Sessions) == 0 {
		e.Sessions = changers
	}
	e.Sessions = atMost(e.Sessions, whySessions)
	return nil
}

// made reports whether a commit is the session's. Rebasing and squashing change
// its hash, but leave its subject, or name the pull request.
func (s Session) made(c gitlog.Commit) bool {
	for _, commit := range s.Commits {
		hash, subject, _ := strings.Cut(commit, " ")
		switch {
		case len(hash) >= 7 && strings.HasPrefix(c.Hash, hash), commit == c.Subject:
			return true
		case len(words.Terms(subject)) >= 3 && strings.Contains(c.Subject+"\n"+c.Body, subject):
			return true
		}
	}
	return slices.ContainsFunc(s.PullRequests, func(url string) bool {
		return strings.HasSuffix(c.Subject, "(#"+url[strings.LastIndexByte(url, '/')+1:]+")")
	})
}

// findMemories adds what is tied to the file, and the decisions and dead ends of the sessions behind it.
func (e *Explanation) findMemories(st *store.Store) error {
	rows, err := st.List(store.Filter{File: e.File, Status: memory.Active}, 0, 0)
	if err != nil {
		return fmt.Errorf("list what is tied to %s: %w", e.File, err)
	}
	behind := map[string]bool{}
	for _, s := range e.Sessions {
		behind[s.ID] = true
		filter := store.Filter{Session: s.ID, Kinds: []memory.Kind{memory.Decision, memory.Failure}, Status: memory.Active}
		settled, err := st.List(filter, whyReasons, 0)
		if err != nil {
			return fmt.Errorf("list what session %s settled: %w", s.ID, err)
		}
		rows = append(rows, slices.DeleteFunc(settled, func(r store.Row) bool { return len(r.Files) > 0 })...)
	}
	for _, row := range rows {
		switch {
		case row.Kind == memory.Episode && behind[row.SessionID]:
			e.Turns = append(e.Turns, row.Memory)
		case row.Kind == memory.Failure, row.Kind == memory.Fix, row.Kind == memory.Pitfall:
			e.DeadEnds = append(e.DeadEnds, row.Memory)
		case row.Kind.History(), row.Kind.Open(), row.Kind == memory.Command:
		case !row.Reports() || behind[row.SessionID] && !e.shows(row.Memory):
			e.Reasons = append(e.Reasons, row.Memory)
		}
	}
	e.Turns = atMost(e.Turns, whyTurns)
	e.Reasons = atMost(e.Reasons, whyReasons)
	e.DeadEnds = atMost(e.DeadEnds, whyReasons)
	return nil
}

// shows reports whether a memory is the message of a commit that the explanation has from git.
func (e *Explanation) shows(m memory.Memory) bool {
	return slices.ContainsFunc(e.Commits, func(c Change) bool { return c.Subject == m.Evidence.Quote })
}

// Describe writes the explanation out for a reader, with times in now's zone.
func (e Explanation) Describe(now time.Time) string {
	var parts []string
	section := func(title string, lines []string) {
		if len(lines) > 0 {
			parts = append(parts, title+"\n"+strings.Join(lines, "\n")+"\n")
		}
	}
	var commits, sessions []string
	for _, c := range e.Commits {
		date := c.At.In(now.Location()).Format(time.DateOnly)
		commits = append(commits, fmt.Sprintf("- %.7s %s %s (%s)", c.Hash, date, c.Subject, words.Count(c.Lines, "line")))
		if c.Body != "" {
			commits = append(commits, "  "+c.Body)
		}
	}
	for _, s := range e.Sessions {
		s.Commits, s.Open, s.Outcome = nil, nil, "" // they may be about anything else that it did
		sessions = append(sessions, "- "+strings.TrimSpace(s.Describe(now.Location(), false)))
	}
	section("Reasons", briefs(e.Reasons, now))
	section("Dead ends", briefs(e.DeadEnds, now))
	section("Commits", commits)
	section("What was asked and answered", briefs(e.Turns, now))
	section("Sessions", sessions)
	if len(parts) == 0 {
		return "Nothing is known of " + memory.OneLine(e.File) + ": no commit and no session has changed it.\n"
	}
	return strings.Join(parts, "\n")
}

func briefs(memories []memory.Memory, now time.Time) (lines []string) {
	for _, m := range memories {
		lines = append(lines, brief.Labelled(Hit{Memory: m}, now, 400))
	}
	return lines
}
