package shell

import (
	"strings"
)

// maxNesting is how many lines inside lines are read, as in sudo sh -c "eval '…'".
const maxNesting = 4

// A Command is one program that a line runs.
type Command struct {
	Program  string   // without its folder, Windows extension or version: "git" for /usr/bin/git
	Words    []string // the program as written, then its arguments; quotes are gone and variables stay as written
	Wrappers []string // the words in front that start it, such as "sudo" or "uv", "run"
}

// Commands returns every command of the line in order, also those in pipes, subshells, loops, substitutions,
// sh -c, eval and find -exec. A wrapper and what it starts are both listed: "sudo git push" gives
// sudo git push, and then git push with the wrapper sudo.
func (l Line) Commands() []Command { return l.script.commands(0) }

func (s *script) commands(nesting int) (all []Command) {
	if s == nil || nesting > maxNesting {
		return nil
	}
	for _, st := range s.steps {
		all = append(all, st.commands(nesting)...)
	}
	return all
}

func (st *step) commands(nesting int) (all []Command) {
	for _, c := range startedBy(st.words) {
		all = append(all, c)
		all = append(all, c.inner().commands(nesting+1)...)
	}
	return all
}

// startedBy lists a command and then, wrapper by wrapper, what it starts.
func startedBy(words []word) (all []Command) {
	values := valuesOf(words)
	for start := 0; start < len(words); {
		c := Command{Program: programOf(values[start]), Words: values[start:], Wrappers: values[:start:start]}
		all = append(all, c)
		if c.Program == "find" {
			all = append(all, findActions(words[start:])...)
		}
		length := anyWrapperLength(words[start:])
		if length == 0 {
			break
		}
		start += length
	}
	return all
}

// inner is the line that a shell or eval is given to run, or nil.
func (c Command) inner() *script {
	if c.Program == "eval" {
		return parse(strings.Join(c.Words[1:], " "))
	}
	for i, flag := range c.Words[:len(c.Words)-1] {
		if among(c.Program, "sh bash zsh dash ksh") && hasShortFlag(flag, "c") {
			return parse(c.Words[i+1])
		}
	}
	return nil
}

// findActions returns the commands that find runs for each file.
func findActions(words []word) (actions []Command) {
	start := -1
	for i, w := range words {
		switch {
		case start < 0 && among(w.value, "-exec -execdir -ok -okdir"):
			start = i + 1
		case start >= 0 && among(w.value, "; +"):
			actions = append(actions, startedBy(words[start:i])...)
			start = -1
		}
	}
	return actions
}

func valuesOf(words []word) []string {
	values := make([]string, len(words))
	for i, w := range words {
		values[i] = w.value
	}
	return values
}
