package shell

import (
	"slices"
	"strings"
)

// maxViolations bounds the violations that are read of one output.
const maxViolations = 40

// A Violation is a lint rule that a file breaks.
type Violation struct {
	// Rule is as the linter names it. Where one linter has many rules, it is "linter rule": "gosec G304".
	Rule string
	// File is as it was printed, and Message is one redacted line.
	File, Message string
}

// Violations lists the lint rules in the output of a line, once for each file. A compiler's errors are none.
func (l Line) Violations(r Run) []Violation {
	if l.script == nil || !slices.ContainsFunc(l.script.steps, mayLint) {
		return nil
	}
	var report lintReport
	for line := range linesOf(r.Output) {
		report.read(line)
		if len(report.found) == maxViolations {
			break
		}
	}
	return report.found
}

// mayLint reports whether a command may run a linter, as any task or hook may, or print the log of one that ran elsewhere.
func mayLint(st *step) bool {
	c := recognise(st)
	if c != nil {
		return c.Purpose == lint || c.task
	}
	return !st.readOnly() || among(st.program, "gh glab") && among(valueAt(st.args(), 0), "run ci")
}

// lintReport gathers violations, whose parts a linter may spread over several lines.
type lintReport struct {
	found []Violation
	// open holds the parts that have been read of the next one.
	open Violation
}

func (r *lintReport) read(line string) {
	first, rest, _ := strings.Cut(line, " ")
	rest = strings.TrimSpace(rest)
	file, afterPlace := cutPlace(line)
	switch {
	case first == "-->" || strings.HasPrefix(first, "╭─[") || strings.HasPrefix(first, ",-["):
		// Ruff, Clippy and Oxlint give the place second.
		r.open.File = file
		r.add(r.open)
	case file != "" && strings.HasPrefix(afterPlace, "lint/"): // Biome gives the message second
		rule, _, _ := strings.Cut(afterPlace, " ")
		r.open = Violation{Rule: rule, File: file}
	case file != "":
		r.add(inOneLine(file, afterPlace))
	case among(first, "× ✖ x ! ⚠"):
		r.marked(rest)
	case matches("#:#$", first): // ESLint lists a file's violations below its name
		r.add(inColumns(r.open.File, rest))
	case startsWithRule(line):
		r.open = Violation{Rule: first, Message: strings.TrimPrefix(rest, "[*] ")}
	case first == "error:" || first == "warning:":
		r.open = Violation{Message: rest}
	case strings.Contains(line, "rust-clippy/") && strings.Contains(line, "#"):
		r.open.Rule = "clippy::" + line[strings.LastIndexByte(line, '#')+1:]
		r.add(r.open)
	case rest == "" && isLocation(first):
		r.open = Violation{File: first}
	}
}

func (r *lintReport) marked(text string) {
	rule, message, named := strings.Cut(text, "): ")
	if named && strings.Contains(rule, "(") && !strings.Contains(rule, " ") {
		r.open = Violation{Rule: rule[strings.IndexByte(rule, '(')+1:], Message: message}
		return
	}
	r.open.Message = text
	r.add(r.open)
	r.open = Violation{}
}

// add keeps a violation once all of its parts are known.
func (r *lintReport) add(v Violation) {
	// These are a compiler's or a parser's errors, passed on by a linter.
	const ofCompilers = "typecheck compile syntax invalid-syntax E999 E902 F821 E0001 E0602 no-undef Lint/Syntax"
	if v.Rule == "" || v.File == "" || v.Message == "" || len(v.Rule) > 80 || among(v.Rule, ofCompilers) {
		return
	}
	r.open.Rule = ""
	if !slices.ContainsFunc(r.found, func(old Violation) bool { return old.Rule == v.Rule && old.File == v.File }) {
		v.Message = excerpt(v.Message)
		r.found = append(r.found, v)
	}
}

// cutPlace finds the "file:12:5" among a line's first words, since a log may put its own in front.
func cutPlace(line string) (file, rest string) {
	const mostWords = 8
	if strings.Count(line, ":") < 2 {
		return "", ""
	}
	for range mostWords {
		end := strings.IndexAny(line+" ", " \t")
		place := strings.Trim(line[strings.LastIndexByte(line[:end], '[')+1:end], ":]")
		line = strings.TrimLeft(line[end:], " \t")
		if matches("*.*:#:#$", place) && isLocation(place) {
			place = place[:strings.LastIndexByte(place, ':')]
			return strings.TrimPrefix(place[:strings.LastIndexByte(place, ':')], "error]"), line
		}
		if line == "" {
			break
		}
	}
	return "", ""
}

// inOneLine reads a message that has its rule in front, or in brackets at its end.
func inOneLine(file, message string) Violation {
	for _, severity := range [...]string{"error: ", "warning: ", "note: ", "C: ", "W: ", "E: ", "R: ", "[Correctable] "} {
		message = strings.TrimPrefix(message, severity)
	}
	first, rest, _ := strings.Cut(message, " ")
	code := strings.TrimSuffix(first, ":")
	start := strings.LastIndexByte(message, ' ') + 1
	last := message[start:]
	// The brackets after a message about Python are a type checker's.
	bracketed := matches("(*)$", last) || matches("[*]$", last) && !strings.HasSuffix(file, ".py")
	switch {
	case start > 0 && bracketed && isRule(last[1:len(last)-1]):
		v := Violation{Rule: last[1 : len(last)-1], File: file, Message: strings.TrimSpace(message[:start])}
		code, _, _ = strings.Cut(code, "(")
		namesSubrule := (strings.HasSuffix(first, ":") || startsWithRule(code+" ")) && isRule(code)
		if namesSubrule && strings.HasSuffix(file, ".go") && v.Rule != "typecheck" {
			v.Rule += " " + code
			_, v.Message, _ = strings.Cut(v.Message, ": ")
		}
		return v
	case startsWithRule(code + " "), code != first && strings.Contains(code, "/") && isRule(code):
		return Violation{Rule: code, File: file, Message: strings.TrimPrefix(rest, "[*] ")}
	}
	return Violation{}
}

// inColumns reads "error  message  rule".
func inColumns(file, row string) Violation {
	severity, row, _ := strings.Cut(row, " ")
	end := strings.LastIndex(row, "  ")
	if !among(severity, "error warning Error: Warning: ✖ ⚠") || end < 0 || !isRule(row[end+2:]) {
		return Violation{}
	}
	return Violation{Rule: row[end+2:], File: file, Message: strings.TrimSpace(row[:end])}
}

func isRule(s string) bool {
	foreign := func(r rune) bool {
		return r > 'z' || !isLetter(byte(r)) && !isDigit(byte(r)) && !strings.ContainsRune("@/:._-", r)
	}
	return len(s) > 2 && (isLetter(s[0]) || s[0] == '@') && !strings.ContainsFunc(s, foreign)
}
