package guard

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"carryover/src/internal/agent"
	"carryover/src/internal/project"
	"carryover/src/internal/project/config"
	"carryover/src/internal/secret"
	"carryover/src/internal/shell"
)

const longestPattern = 500

// Check says what is wrong with the guard's pattern, if anything.
func (g Guard) Check() error {
	pattern := g.Command + g.File
	switch {
	case strings.TrimSpace(pattern) == "":
		return errors.New("the pattern is empty")
	case max(len(pattern), len(g.Needs)) > longestPattern || strings.ContainsAny(pattern+g.Needs, "\r\n"):
		return fmt.Errorf("a pattern is one line of at most %d characters", longestPattern)
	case secret.Holds(pattern) || secret.Holds(g.Needs):
		return errors.New("the pattern seems to hold a secret; leave that word out, or put * in its place")
	case g.File != "" && !doublestar.ValidatePattern(g.File):
		return fmt.Errorf(`the pattern %q has a bracket or brace that is not closed; close it, or put \ before it`, g.File)
	case g.File != "" && strings.HasPrefix(path.Clean(g.File)+"/", "../"):
		return fmt.Errorf("the pattern %q leads out of the project; write the whole path, starting with ~ or /", g.File)
	case g.Command != "" && len(g.words()) == 0:
		return fmt.Errorf("the pattern %q is not one command; give a program and its words, such as 'git push --force'", g.Command)
	case g.Needs != "" && g.Command == "":
		return errors.New("only a command can need a check; give --needs with --command")
	case g.Needs != "" && !shell.Parse(g.Needs).OneCommand():
		return fmt.Errorf("the check %q is not one command, such as 'make lint' or 'cd api && pytest'; give --needs for each", g.Needs)
	}
	return nil
}

// Suggestible reports whether a guard is sound, and narrow enough to be put to the user. They may set a wider one themselves.
func (g Guard) Suggestible() bool { return g.Check() == nil && shell.Parse(g.Command).NamesOneAction() }

// words are those of the command pattern, or none if it is not exactly one command.
func (g Guard) words() []string {
	commands := shell.Parse(g.Command).Commands()
	// A wrapper's command is listed after it.
	if len(commands) == 0 || slices.ContainsFunc(commands[1:], func(c shell.Command) bool { return len(c.Wrappers) == 0 }) {
		return nil
	}
	return append([]string{commands[0].Program}, commands[0].Words[1:]...)
}

// MayMatch reports, without knowing the project, whether Matches could hold for a call.
func (g Guard) MayMatch(call *agent.Call) bool {
	if g.Command != "" {
		return g.matchesCommand(call)
	}
	return len(filesOf(call)) > 0
}

// Matches reports whether the guard watches a call that starts in dir.
func (g Guard) Matches(env config.Env, checkout project.Checkout, dir string, call *agent.Call) bool {
	if g.Command != "" {
		return g.matchesCommand(call)
	}
	// A file pattern is read as an exclude entry is.
	pattern := config.Settings{Exclude: []string{g.File}}
	wholePath := filepath.IsAbs(g.File) || strings.HasPrefix(g.File, "~")
	env.Dir = dir
	return g.File != "" && slices.ContainsFunc(filesOf(call), func(file string) bool {
		rel, inside := checkout.Rel("", env.Abs(file))
		if inside {
			return pattern.ExcludesFile(env, checkout.Root, rel)
		}
		return wholePath && pattern.ExcludesFile(env, checkout.Root, env.Abs(file))
	})
}

// filesOf lists the file that a call opens, or those that a command which changes things names.
func filesOf(call *agent.Call) []string {
	if call.File != "" {
		return call.Files()
	}
	if call.Asked != agent.Command || call.Ours || call.Line().ReadOnly() {
		return nil
	}
	return slices.DeleteFunc(call.Line().Paths(), func(p string) bool { return !strings.ContainsAny(p, "./") || strings.Contains(p, " ") })
}

func (g Guard) matchesCommand(call *agent.Call) bool {
	return call.Asked == agent.Command && slices.ContainsFunc(call.Line().Commands(), g.Watcher())
}

// Watcher tests one command of a line against the command pattern.
func (g Guard) Watcher() func(shell.Command) bool {
	pattern := g.words()
	return func(c shell.Command) bool {
		sameProgram := len(pattern) > 0 && matchesWord(pattern[0], c.Program)
		return sameProgram && hasFlags(pattern[1:], c.Words[1:]) && hasOperands(pattern[1:], c.Words[1:])
	}
}

// hasFlags reports whether each flag of a pattern is among the arguments, in any order.
func hasFlags(pattern, arguments []string) bool {
	arguments = spread(arguments)
	for _, flag := range pattern {
		flag, _, _ = strings.Cut(flag, "=")
		if !isFlag(flag) || slices.ContainsFunc(arguments, func(word string) bool { return matchesWord(flag, word) }) {
			continue
		}
		// -rf is also -fr, and -r -f.
		isAbsent := func(letter string) bool { return !hasLetter(arguments, letter) }
		if !isShort(flag) || slices.ContainsFunc(strings.Split(flag[1:], ""), isAbsent) {
			return false
		}
	}
	return true
}

func hasLetter(arguments []string, letter string) bool {
	return slices.ContainsFunc(arguments, func(word string) bool { return isShort(word) && strings.Contains(word, letter) })
}

// hasOperands reports whether the other words of a pattern are among the arguments, in their order.
// If the pattern starts with a subcommand, only flags and their values may stand before that.
func hasOperands(pattern, arguments []string) bool {
	arguments = spread(arguments)
	for i, want := range spread(pattern) {
		if isFlag(want) || want == "*" {
			continue
		}
		at := slices.IndexFunc(arguments, func(word string) bool { return matchesWord(want, word) })
		isSubcommand := i == 0 && !strings.ContainsAny(want, "./*~$")
		if at < 0 || isSubcommand && !onlyFlags(arguments[:at]) {
			return false
		}
		arguments = arguments[at+1:]
	}
	return true
}

func onlyFlags(words []string) bool {
	for i, word := range words {
		if !isFlag(word) && (i == 0 || !isFlag(words[i-1])) {
			return false
		}
	}
	return true
}

// spread writes --flag=value as two words, so that both spellings match.
func spread(words []string) (all []string) {
	for _, word := range words {
		if isFlag(word) {
			all = append(all, strings.SplitN(word, "=", 2)...)
		} else {
			all = append(all, word)
		}
	}
	return all
}

// matchesWord lets * stand for any characters, slashes among them.
func matchesWord(pattern, word string) bool {
	flat := strings.NewReplacer("/", "\x00")
	matched, _ := path.Match(flat.Replace(pattern), flat.Replace(word)) // a word that is no pattern stands for itself
	return matched || pattern == word
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

// isShort reports whether a word is one or a few flags of one letter.
func isShort(word string) bool { return isFlag(word) && word[1] != '-' && len(word) <= 5 }
