package instruction

import (
	"slices"
	"strings"
	"unicode"

	"carryover/src/internal/action"
	"carryover/src/internal/words"
)

// actionAt names the action whose words start at word i.
func actionAt(all []word, i int) (name string, length int) {
	pair := []string{all[i].plain}
	if i+1 < len(all) && !all[i].endsPhrase() {
		pair = append(pair, all[i+1].plain)
	}
	return action.At(pair)
}

// actionsIn names the actions that words mention, in their order.
func actionsIn(all []word) []string {
	var names []string
	for i := 0; i < len(all); i++ {
		name, length := actionAt(all, i)
		if name != "" {
			names = unite(names, []string{name})
			i += length - 1
		}
	}
	return names
}

// actions names the steps of work that a clause is about. "the commit" and "this
// branch" only say which thing is meant, unless the clause makes a rule of them.
func (c clause) actions() []string {
	names := unite(actionsIn(c.condition), actionsIn(c.subjectWords()))
	if holds(c.words, "reply", "replies", "respond") && holds(c.words, "comment", "comments", "thread", "threads", "sha") {
		names = unite(names, []string{action.Review})
	}
	ruling := c.against || c.insistent || in(mannerVerbs, c.body[0].plain)
	for i := 0; i < len(c.body); i++ {
		if in(" that which because so about since where ", c.body[i].plain) && i > 1 {
			break
		}
		name, length := actionAt(c.body, i)
		made := in(makingVerbs, c.body[0].plain) && !slices.ContainsFunc(c.body[:i], isPreposition)
		ordered := slices.ContainsFunc(c.body[:i], func(w word) bool { return in(" before after each every ", w.plain) })
		within := (name == action.Plan || name == action.Debug) && opensWith(c.body[max(0, i-2):], "in the", "to the", "at the") > 0
		if name != "" && !within && (i == 0 || ruling || made || ordered || c.asksForOwnBranch() || !needsVerb(name)) {
			names = unite(names, []string{name})
		}
		i += max(0, length-1)
	}
	if c.continues == action.Review || c.continues != "" && len(names) == 0 {
		names = unite(names, []string{c.continues})
	}
	if slices.Contains(names, action.Review) {
		return unite([]string{action.Review}, slices.DeleteFunc(names, func(name string) bool { return name == action.PR }))
	}
	return names
}

// subjectWords are those before a "should" or "must".
func (c clause) subjectWords() []word {
	start := len(c.condition) + c.skipped
	return c.words[start : start+c.subject]
}

func (c clause) asksForOwnBranch() bool {
	return holds(c.body, "a new branch", "a separate branch", "a feature branch", "its own branch", "a new worktree", "a worktree")
}

func isPreposition(w word) bool { return in(" about at by for from in into of on to with ", w.plain) }

// countSubjects counts the words that could tell one piece of work from another.
func countSubjects(all []word) int {
	count := 0
	for i := 0; i < len(all); i++ {
		name, length := actionAt(all, i)
		if name == "" && isContent(all[i]) && !in(verbs, all[i].plain) && !in(smallTalk, all[i].plain) {
			count++
		}
		i += max(0, length-1)
	}
	return count
}

// isContent reports whether a word says more than any request would.
func isContent(w word) bool {
	base, _, _ := strings.Cut(w.plain, "'")
	if words.Stop(base) || in(filler, base) || in(workflowWords, base) || in(pointers, base) {
		return false
	}
	return strings.ContainsFunc(base, unicode.IsLetter) && !words.Everyday(words.Stem(base))
}
