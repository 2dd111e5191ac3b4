// Package action names the steps of everyday work, such as committing or opening
// a pull request. A rule about one is told at the prompt that asks for that step,
// or at the command before it.
//
// The store indexes rules by these names, so a change to what OfRule yields
// reaches stored rules only through a migration.
package action

import (
	"slices"
	"strings"
	"sync"
)

// The names of the actions.
const (
	Commit  = "commit"
	Push    = "push"
	PR      = "pr"
	Review  = "review"
	Branch  = "branch"
	Merge   = "merge"
	Release = "release"
	Test    = "test"
	Lint    = "lint"
	Build   = "build"
	Install = "install"
	Issue   = "issue"
	Plan    = "plan"
	Debug   = "debug"
	Docs    = "docs"
)

// Code is the changing of code. No word names it, for nearly every request is for that.
const Code = "code"

// row describes one action. Its lists are separated by commas.
type row struct {
	name string
	// when introduces a rule about it.
	when string
	// words are how people call it. No two actions share one.
	words string
	// commands do it, and before are the commands that usually come just before.
	commands, before string
}

var table = [...]row{
	{Commit, "When committing", "commit,commits,committing,amend", "git commit,jj commit,jj describe", "git add,git status"},
	{Push, "When pushing", "push,pushes,pushing,force-push", "git push,jj git push", "git commit"},
	{PR, "When opening a PR", "pr,prs,mr,mrs,pull request,pull requests,merge request,merge requests",
		"gh pr create,gh pr edit,glab mr create", "git push"},
	{Review, "In code review", "review,reviews,reviewing,reviewer,feedback,pr comment,pr comments",
		"gh pr review,gh pr comment,gh pr view,gh pr diff,glab mr note", ""},
	{Branch, "About branches", "branch,branches,worktree,worktrees", "git checkout -b,git switch -c,git worktree add", ""},
	{Merge, "When merging", "merge,merges,merging,rebase,rebasing,squash,squash-merge,conflicts",
		"git merge,git rebase,git pull,gh pr merge", "git fetch"},
	{Release, "When releasing", "release,releases,releasing,publish,publishing,deploy,deploys,deploying,deployment",
		"git tag,gh release,npm publish,npm version,cargo publish,goreleaser,twine", ""},
	{Test, "When testing", "test,tests,testing,specs,tdd,assertion,assertions", "", ""},
	{Lint, "When linting", "lint,linter,linters,linting,fmt,formatter,typecheck", "", ""},
	{Build, "When building", "build,builds,rebuild,compile", "", ""},
	{Install, "When adding dependencies", "install,installing,dependency,dependencies,deps",
		"npm install,npm i,pnpm add,pnpm install,yarn add,bun add,pip install,uv add,go get,cargo add", ""},
	{Issue, "When filing an issue", "issue,issues,ticket,tickets,sub-issues", "gh issue,glab issue,jira issue", ""},
	{Plan, "When planning", "plan,plans,planning,brainstorm,design doc", "", ""},
	{Debug, "When debugging", "debug,debugging", "", ""},
	{Docs, "When documenting", "docs,documentation,readme,changelog", "", ""},
}

// Names lists the steps of work.
func Names() []string {
	names := []string{Code}
	for i := range table {
		names = append(names, table[i].name)
	}
	return names
}

// namesByWord is made at its first use, to keep it out of start-up.
var namesByWord = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for _, r := range table {
		for word := range strings.SplitSeq(r.words, ",") {
			names[word] = r.name
		}
	}
	return names
})

// At names the action that lower-case words start with, and says how many of them name it.
func At(words []string) (name string, length int) {
	for length = min(2, len(words)); length > 0; length-- {
		name = namesByWord()[strings.Join(words[:length], " ")]
		if name != "" {
			return name, length
		}
	}
	return "", 0
}

// When introduces a rule about the first of the actions that is a step of work. It is empty if none is.
func When(names []string) string {
	for _, name := range names {
		for i := range table {
			if table[i].name == name {
				return table[i].when
			}
		}
	}
	return ""
}

// Moments words each of the actions that a person would know by name.
func Moments(names []string) []string {
	moments := []string{}
	for _, name := range names {
		program, isProgram := strings.CutPrefix(name, Program(""))
		pattern, isFile := strings.CutPrefix(name, "file:")
		switch {
		case isProgram:
			moments = add(moments, "When running `"+program+"`")
		case isFile:
			moments = add(moments, "When changing `"+pattern+"`")
		case name == Code:
			moments = add(moments, "When changing code")
		default:
			moments = add(moments, When([]string{name}))
		}
	}
	return moments
}

// IsWhen reports whether a phrase is one that When gives, in any letter case.
func IsWhen(phrase string) bool {
	return slices.ContainsFunc(table[:], func(r row) bool { return strings.EqualFold(r.when, phrase) })
}

// UsualCommand is the command line that most often does the first of the actions that has one, or empty.
func UsualCommand(names []string) string {
	for _, name := range names {
		for i := range table {
			if table[i].name == name && table[i].commands != "" {
				first, _, _ := strings.Cut(table[i].commands, ",")
				return first
			}
		}
	}
	return ""
}

// OfCommand names what a program does with its arguments, what usually comes
// next, and the program itself.
func OfCommand(program string, arguments []string) []string {
	names := []string{Program(program)}
	line := program + " " + strings.Join(subcommand(arguments), " ") + " "
	for i := range table {
		for start := range strings.SplitSeq(table[i].commands+","+table[i].before, ",") {
			if start != "" && strings.HasPrefix(line, start+" ") {
				names = add(names, table[i].name)
			}
		}
	}
	return names
}

// subcommand drops the options, such as git's -C DIR, that stand before a subcommand.
func subcommand(arguments []string) []string {
	for len(arguments) > 0 && strings.HasPrefix(arguments[0], "-") {
		hasValue := len(arguments[0]) == 2 && len(arguments) > 1
		arguments = arguments[1:]
		if hasValue {
			arguments = arguments[1:]
		}
	}
	return arguments
}

// Program names the running of one program.
func Program(name string) string { return "command:" + strings.ToLower(name) }

func add(names []string, name string) []string {
	if name == "" || slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

// IsFile reports whether an action is the changing of files with one name.
func IsFile(name string) bool {
	return strings.HasPrefix(name, "file:") && !strings.Contains(name, "*")
}
