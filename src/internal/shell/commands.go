package shell

import (
	"path"
	"slices"
	"strings"
)

// maxNesting is how many lines inside lines are read, as in sudo sh -c "eval '…'".
const maxNesting = 4

// A Command is one program that a line runs.
type Command struct {
	Program  string   // without its folder, Windows extension or version: "git" for /usr/bin/git
	Words    []string // the program as written, then its arguments; quotes are gone and variables stay as written
	Wrappers []string // the words in front that start it, such as "sudo" or "uv", "run"
	Dir      string   // the folder it runs in, relative to the line's start unless a cd named a whole path
}

// Commands returns every command of the line in order, also those in pipes, subshells, loops, substitutions,
// sh -c, eval and find -exec. A wrapper and what it starts are both listed: "sudo git push" gives
// sudo git push, and then git push with the wrapper sudo.
func (l Line) Commands() []Command {
	var commands []Command
	l.script.visit(".", 0, visitor{command: func(c Command) { commands = append(commands, c) }, word: func(dir, word string) {}})
	return commands
}

// A visitor is told of a line's commands, and of each word that is not a program's bare name.
type visitor struct {
	command func(Command)
	word    func(dir, word string)
}

func (s *script) visit(start string, nesting int, v visitor) {
	if s == nil || nesting > maxNesting {
		return
	}
	for _, st := range s.steps {
		dir := st.lastKnownFolder(start)
		for i, w := range slices.Concat(st.words, st.vars) {
			if i > 0 || len(st.words) == 0 || strings.Contains(w.value, "/") {
				v.word(dir, w.value)
			}
		}
		visitCommand(st.words, dir, nesting, v)
	}
	for _, w := range s.others {
		v.word(w.lastKnownFolder(start), w.value)
	}
}

// visitCommand visits a command and then, wrapper by wrapper, what it starts.
func visitCommand(words []word, dir string, nesting int, v visitor) {
	values := valuesOf(words)
	for start := 0; start < len(words); {
		c := Command{Program: programOf(values[start]), Words: values[start:], Wrappers: values[:start:start], Dir: dir}
		v.command(c)
		inner := c.innerLine()
		if inner != "" {
			parse(inner).visit(dir, nesting+1, v)
		}
		if c.Program == "find" && nesting < maxNesting {
			for _, action := range findActions(words[start:]) {
				visitCommand(action, dir, nesting+1, v)
			}
		}
		length := anyWrapperLength(words[start:])
		if length == 0 {
			return
		}
		start += length
	}
}

// innerLine is the line that a shell or eval is given to run, or "".
func (c Command) innerLine() string {
	if c.Program == "eval" {
		return strings.Join(c.Words[1:], " ")
	}
	if !among(c.Program, "sh bash zsh dash ksh") {
		return ""
	}
	for i, flag := range c.Words[:len(c.Words)-1] {
		if hasShortFlag(flag, "c") {
			return c.Words[i+1]
		}
	}
	return ""
}

// findActions returns the commands that find runs for each file.
func findActions(words []word) [][]word {
	var actions [][]word
	start := -1
	for i, w := range words {
		switch {
		case start < 0 && among(w.value, "-exec -execdir -ok -okdir"):
			start = i + 1
		case start >= 0 && among(w.value, "; +"):
			actions = append(actions, words[start:i])
			start = -1
		}
	}
	return actions
}

// lastKnownFolder follows the cds from start, passing over those whose target cannot be known.
func (at *place) lastKnownFolder(start string) string {
	for _, to := range at.cds {
		if to != "-" {
			start = joined(start, to)
		}
	}
	return start
}

// joined is the path p as seen from dir, with forward slashes.
func joined(dir, p string) string {
	p = strings.ReplaceAll(p, `\`, "/")
	if path.IsAbs(p) || hasDrive(p) || strings.HasPrefix(p, "~") {
		return path.Clean(p)
	}
	return path.Join(dir, p)
}

func valuesOf(words []word) []string {
	values := make([]string, len(words))
	for i, w := range words {
		values[i] = w.value
	}
	return values
}
