package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// ParsePowerShell reads the everyday lines of PowerShell: commands, pipes, quotes, here-strings, $env: variables
// and the usual cmdlets. It does so by rewriting them as Bash, so a cmdlet goes by the name of its Unix twin
// (Remove-Item is rm) and a check's text is spelled for Bash. What stands in brackets counts for what the line
// does, but proves nothing.
func ParsePowerShell(text string) Line {
	if len(text) > maxLine || tooDeep(text) {
		return Line{text: text}
	}
	reader := powerShell{rest: strings.ReplaceAll(text, "\r\n", "\n")}
	bash := reader.statements()
	if reader.rest != "" { // a closing bracket too many
		return Line{text: text}
	}
	return Line{text: text, script: parse(bash)}
}

// cmdlets gives the Unix twin of each cmdlet and its aliases, in lower case.
var cmdlets = [...]struct{ twin, names string }{
	{"cd", "set-location cd chdir sl"},
	{"pushd", "push-location"},
	{"popd", "pop-location"},
	{"pwd", "get-location gl"},
	{"ls", "get-childitem gci dir get-item gi"},
	{"cat", "get-content gc type out-string out-host"},
	{"tee", "tee-object"},
	{"grep", "select-string sls findstr where-object where ?"},
	{"cut", "format-table ft format-list fl convertto-json convertfrom-json import-csv"},
	{"sort", "sort-object"},
	{"wc", "measure-object measure"},
	{"echo", "write-output write-host write"},
	{"test", "test-path"},
	{"which", "get-command gcm"},
	{"realpath", "resolve-path"},
	{"ps", "get-process gps"},
	{"sleep", "start-sleep"},
	{"rm", "remove-item ri del erase rd"},
	{"cp", "copy-item copy cpi"},
	{"mv", "move-item move mi rename-item ren"},
	{"kill", "stop-process spps taskkill"},
	{"eval", "invoke-expression iex"},
}

// onSuccess are the ways to write && in Windows PowerShell 5, which lacks it, in lower case and without spaces.
const onSuccess = "if($?){ if($lastexitcode-eq0){"

// A powerShell reads a line from its start and returns each part as Bash.
type powerShell struct{ rest string }

func (p *powerShell) cut(prefix string) bool {
	rest, ok := strings.CutPrefix(p.rest, prefix)
	p.rest = rest
	return ok
}

// statements reads up to the end or a closing bracket.
func (p *powerShell) statements() string {
	var bash strings.Builder
	operator := ""
	for {
		p.rest = strings.TrimLeft(p.rest, " \t\n;")
		if p.rest == "" || p.rest[0] == ')' || p.rest[0] == '}' {
			return bash.String()
		}
		var command string
		head, body, _ := strings.Cut(p.rest, "{")
		if operator == "\n" && among(squeezed(head)+"{", onSuccess) {
			p.rest = body
			operator, command = " && ", "{ "+p.statements()+"\n}"
			p.cut("}")
		} else {
			command = commandAsBash(p.words())
		}
		if command != "" {
			bash.WriteString(operator + command)
			operator = "\n"
		}
		for _, joint := range [...]string{"&&", "||", "|"} {
			if p.cut(joint) {
				operator = " " + joint + " "
			}
		}
	}
}

func squeezed(s string) string { return strings.ToLower(strings.Join(strings.Fields(s), "")) }

// words reads the words and redirections of one command.
func (p *powerShell) words() []string {
	var words []string
	for {
		p.rest = strings.TrimLeft(p.rest, " \t")
		switch {
		case p.rest == "" || strings.ContainsRune(";\n|)}", rune(p.rest[0])) || strings.HasPrefix(p.rest, "&&"):
			return words
		case p.cut("`\n"), p.cut("&"): // a line that goes on; the call operator
		case p.cut("#"):
			p.rest = p.rest[strings.IndexByte(p.rest+"\n", '\n'):]
		case p.cut("2>&1"), p.cut("*>&1"):
			words = append(words, "2>&1")
		case p.cut("2>>"), p.cut("2>"):
			words = append(words, "2>")
		case p.cut("*>>"), p.cut("*>"), p.cut(">>"), p.cut(">"):
			words = append(words, ">")
		default:
			words = append(words, p.word())
		}
	}
}

func (p *powerShell) word() string {
	var bash strings.Builder
	for p.rest != "" && !strings.ContainsRune(" \t\n;|&>)}", rune(p.rest[0])) {
		switch {
		case p.cut("@'\n"):
			bash.WriteString(singleQuoted(p.until("\n'@")))
		case p.cut("@\"\n"):
			bash.WriteString(singleQuoted(p.until("\n\"@")))
		case p.cut("'"):
			text := p.until("'")
			for p.cut("'") { // doubled, it stands for itself
				text += "'" + p.until("'")
			}
			bash.WriteString(singleQuoted(text))
		case p.cut(`"`):
			bash.WriteString(p.doubleQuoted())
		case p.cut("$("), p.cut("@("), p.cut("@{"), p.cut("("), p.cut("{"):
			bash.WriteString("$( " + p.statements() + "\n)")
			p.rest = p.rest[min(1, len(p.rest)):]
		case p.cut("$"):
			bash.WriteString(p.variable())
		case p.cut(`\`):
			bash.WriteByte('/')
		default:
			if p.cut("`") || p.rest[0] == '<' {
				bash.WriteByte('\\')
			}
			bash.WriteString(p.next())
		}
	}
	return bash.String()
}

// next takes one byte, if there is one.
func (p *powerShell) next() string {
	n := min(1, len(p.rest))
	b := p.rest[:n]
	p.rest = p.rest[n:]
	return b
}

func (p *powerShell) until(end string) string {
	text, rest, _ := strings.Cut(p.rest, end)
	p.rest = rest
	return text
}

func singleQuoted(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }

func (p *powerShell) doubleQuoted() string {
	var bash strings.Builder
	for p.rest != "" {
		switch {
		case p.cut(`""`), p.cut("`\""):
			bash.WriteString(`\"`)
		case p.cut(`"`):
			return `"` + bash.String() + `"`
		case p.cut("`n"):
			bash.WriteByte('\n')
		case p.cut("`$"):
			bash.WriteString(`\$`)
		case p.cut("``"):
			bash.WriteString("\\`")
		case p.cut("`"):
		case p.cut(`\`):
			bash.WriteString(`\\`)
		case p.cut("$("):
			bash.WriteString("$( " + p.statements() + "\n)")
			p.cut(")")
		case p.cut("$"):
			bash.WriteString(p.variable())
		default:
			bash.WriteString(p.next())
		}
	}
	return `"` + bash.String() // never closed, which Bash refuses too
}

// variable reads what follows a $.
func (p *powerShell) variable() string {
	if len(p.rest) > 4 && strings.EqualFold(p.rest[:4], "env:") {
		p.rest = p.rest[4:]
	}
	if p.cut("{") {
		return "${" + strings.TrimPrefix(p.until("}"), "env:") + "}"
	}
	end := 0
	for end < len(p.rest) && (isLetter(p.rest[end]) || isDigit(p.rest[end]) || p.rest[end] == '_') {
		end++
	}
	name := p.rest[:end]
	p.rest = p.rest[end:]
	switch strings.ToLower(name) {
	case "null":
		return "/dev/null"
	case "lastexitcode":
		return "$?"
	}
	return "$" + name
}

// commandAsBash rewrites an assignment or a cmdlet.
func commandAsBash(words []string) string {
	if len(words) == 0 {
		return ""
	}
	whole := strings.Join(words, " ")
	assignment, isAssignment := assignmentAsBash(whole)
	if isAssignment {
		return assignment
	}
	name := strings.ToLower(words[0])
	switch {
	case among(name, "select-object select"):
		return selectAsBash(words[1:])
	case name == "out-null":
		return "cat > /dev/null"
	case strings.HasSuffix(name, "/activate.ps1"):
		return "source " + words[0][:len(words[0])-len("Activate.ps1")] + "activate"
	case syntax.IsKeyword(name):
		return `\` + whole
	}
	for _, c := range cmdlets {
		if among(name, c.names) {
			return strings.Join(append([]string{c.twin}, words[1:]...), " ")
		}
	}
	return whole
}

// assignmentAsBash rewrites $name = value, where the value may be a command.
func assignmentAsBash(command string) (string, bool) {
	target, value, found := strings.Cut(command, "=")
	name, isVariable := strings.CutPrefix(strings.TrimSpace(target), "$")
	if !found || !isVariable || !syntax.ValidName(name) {
		return "", false
	}
	value = strings.TrimSpace(value)
	switch {
	case strings.HasSuffix(name, "Preference"): // how PowerShell itself reports
		return "true", true
	case value != "" && isLetter(value[0]):
		return name + "=$( " + commandAsBash(strings.Split(value, " ")) + "\n)", true
	}
	return "export " + name + "=" + value, true
}

func selectAsBash(args []string) string {
	switch strings.ToLower(strings.Join(args[:max(len(args)-1, 0)], " ")) {
	case "-first":
		return "head -n " + args[1]
	case "-last":
		return "tail -n " + args[1]
	}
	return "cut"
}
