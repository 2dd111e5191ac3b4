package rules

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"carryover/src/internal/agent"
	"carryover/src/internal/memory"
	"carryover/src/internal/shell"
	"carryover/src/internal/words"
)

// This file keeps what a session writes down anyway: its title, its commits, pull requests and plans.

const (
	// maxName bounds a session's name where it has no title.
	maxName         = 80
	maxTitle        = 120
	maxPullRequests = 4
	// maxReason is the longest statement that is given as a reason, in bytes.
	maxReason = 320
	// focusedChange is the most files, tests apart, of a change whose reasons hold for each of them.
	focusedChange = 3
)

// The words that open the memory of something written down.
const (
	committedLead = "Committed: "
	plannedLead   = "Planned: "
	openedLead    = "Opened "
)

func (r *Reducer) pullRequest(s *Step, dir string, request shell.PullRequest) {
	s.PullRequest.URL = Safe(request.URL, MaxLine)
	if r.namesInAnyWord(dir, request.Title+"\n"+request.Body) {
		return
	}
	s.PullRequest.Title = Safe(request.Title, MaxLine)
	s.PullRequest.Body = r.safeProse(withoutTrailers(request.Body))
}

// plan is an approved plan's title, and the statements in it that give reasons.
func (r *Reducer) plan(e agent.Event) string {
	title, body, _ := strings.Cut(strings.TrimSpace(r.clean(e.Text)), "\n")
	var reasons []string
	fenced := false
	for row := range strings.Lines(body) {
		row = strings.TrimSpace(row)
		if strings.HasPrefix(row, "```") {
			fenced = !fenced
		}
		if !fenced && !opensWith(row, "|", "#") {
			item, _ := listItem(strings.ReplaceAll(row, "**", ""))
			reasons = append(reasons, reasonsIn(item)...)
		}
	}
	if len(reasons) == 0 {
		return ""
	}
	title = strings.TrimPrefix(strings.TrimLeft(title, "# "), "Plan: ")
	return Line(strings.TrimSuffix(Line(title, maxTitle), ".")+". - "+strings.Join(reasons, " - "), memory.MaxOutcome)
}

// AddWritten notes what a step wrote down. A commit's memory is tied to the files that were changed for it.
func (s *Session) AddWritten(step Step) (changes []Change) {
	if step.File != "" && step.Alters {
		s.Uncommitted = addLast(s.Uncommitted, step.File, maxChanged)
	}
	if step.Kind == agent.Title && step.Text != "" && (step.Chosen || !s.TitleChosen && !s.Untitled) {
		s.Title = step.Text
		s.TitleChosen = step.Chosen
	}
	if step.PullRequest.URL != "" && !slices.Contains(s.PullRequests, step.PullRequest.URL) {
		s.PullRequests = addLast(s.PullRequests, step.PullRequest.URL, maxPullRequests)
	}
	if step.Commit.Subject == "" {
		return nil
	}
	m, explained := step.commitMessage()
	if explained && len(s.Uncommitted) > 0 {
		m.Files = s.Uncommitted
		changes = append(changes, Change{Put, m})
	}
	s.Uncommitted = nil
	return changes
}

// Name is the session's title, or else what it set out to do.
func (s *Session) Name() string { return cmp.Or(s.Title, NameFor(s.Goal())) }

// NameFor names a session by its goal. A plan has a title of its own, before its first heading.
func NameFor(goal string) string {
	plan, planned := strings.CutPrefix(goal, planLead)
	if planned {
		goal, _, _ = strings.Cut(plan, ": ")
	}
	return memory.Clip(goal, maxName)
}

// CommitMessage makes a commit's message safe to keep or show, each part on one line.
func CommitMessage(subject, body string) (safeSubject, safeBody string) {
	return Safe(subject, MaxLine), Safe(withoutTrailers(body), memory.MaxOutcome)
}

// dropTitle drops a title that the client made up, for good: it retells the first turn, which may not be kept.
func (s *Session) dropTitle() {
	s.Untitled = true
	if !s.TitleChosen {
		s.Title = ""
	}
}

// commitMessage is the memory of a commit with a body. A subject alone is in the summary.
func (s Step) commitMessage() (memory.Memory, bool) {
	c := s.Commit
	if c.Subject == "" || c.Body == "" {
		return memory.Memory{}, false
	}
	m := s.Memory(memory.Fact, 0, committedLead+strings.TrimSuffix(c.Subject, ".")+". "+c.Body, c.Subject)
	m.Evidence.Commit = c.Hash
	return m, true
}

// written are the memories of a step's commit message and pull request.
func (s Step) written() (changes []Change) {
	m, explained := s.commitMessage()
	if explained {
		changes = append(changes, Change{Save, m})
	}
	request := s.PullRequest
	if request.Title != "" {
		text := openedLead + request.URL + ": " + strings.TrimSuffix(request.Title, ".") + ". " + request.Body
		changes = append(changes, Change{Save, s.Memory(memory.Fact, 1, strings.TrimSpace(text), request.Title)})
	}
	return changes
}

// planReasons is the memory of the turn's plan, tied to the files that were changed after it.
func (t *Turn) planReasons() []Change {
	if t.plan.Plan == "" || len(t.planned) == 0 {
		return nil
	}
	m := t.plan.Memory(memory.Fact, maxSaid, plannedLead+t.Blank(t.plan.Plan), "")
	m.Files = t.planned
	if t.withheld {
		return []Change{{Retract, m}}
	}
	return []Change{{Put, m}}
}

// Reason finds why a file was changed, in the memory of a commit or a plan.
// It returns the change's subject and one whole statement, or nothing.
func Reason(m memory.Memory, file string) (subject, reason string) {
	text := strings.TrimPrefix(strings.TrimPrefix(m.Text, committedLead), plannedLead)
	subject, body, _ := strings.Cut(text, ". ")
	sources := slices.DeleteFunc(slices.Clone(m.Files), isTest)
	if len(sources) == 0 {
		sources = m.Files
	}
	// The text before a list speaks of the whole change, but each item may be about another file.
	reach := focusedChange
	for item := range strings.SplitSeq(" "+body, " - ") {
		for _, statement := range reasonsIn(item) {
			namesAnother := slices.ContainsFunc(m.Files, func(other string) bool { return strings.Contains(statement, path.Base(other)) })
			applies := slices.Contains(sources, file) && !namesAnother && (len(sources) <= reach || speaksOf(statement, file))
			if applies || strings.Contains(statement, path.Base(file)) {
				return subject, statement
			}
		}
		reach = 1
	}
	return "", ""
}

// IsPlan reports whether a memory holds the reasons of an approved plan.
func IsPlan(m memory.Memory) bool { return strings.HasPrefix(m.Text, plannedLead) }

// speaksOf reports whether a statement has all the words of a file's name.
func speaksOf(statement, file string) bool {
	name := words.Terms(strings.TrimSuffix(path.Base(file), path.Ext(file)))
	said := words.Terms(statement)
	lacksOne := slices.ContainsFunc(name, func(term string) bool { return !slices.Contains(said, term) })
	return path.Ext(file) != ".md" && len(name) > 0 && !lacksOne
}

func isTest(file string) bool {
	name := strings.ToLower(path.Base(file))
	return strings.HasPrefix(name, "test_") || strings.Contains(name, "_test.") ||
		strings.Contains(name, ".test.") || strings.Contains(name, ".spec.")
}

// reasonsIn lists the whole statements of a paragraph that say why. One that
// leans on the sentence before it, or is completed by the next, comes with that.
func reasonsIn(paragraph string) (reasons []string) {
	sentences := Sentences(paragraph)
	for i, sentence := range sentences {
		lower := strings.ToLower(sentence)
		switch {
		case opensWith(lower, "previously") && i+1 < len(sentences):
			sentence += " " + sentences[i+1]
		case !givesReason(lower):
			continue
		case leansBack(lower) && i > 0:
			sentence = sentences[i-1] + " " + sentence
		}
		whole := !strings.HasSuffix(sentence, "…") && !strings.HasSuffix(sentence, ":")
		if whole && len(sentence) <= maxReason {
			reasons = append(reasons, sentence)
		}
	}
	return reasons
}

func givesReason(sentence string) bool {
	return hasAny(sentence, "because", "so that", "so it", "so they", "so we", "otherwise", "without this", "due to",
		"since it", "since the", "since they", "since we", "to avoid", "to prevent", "preventing", "prevents", "which caused", "causing")
}

func leansBack(sentence string) bool {
	return opensWith(sentence, "that ", "it ", "they ", "otherwise") || hasAny(memory.Clip(sentence, 40), "this", "these", "those")
}
