package session

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"carryover/src/internal/memory"
	"carryover/src/internal/search/words"
)

// This file reads the one piece of syntax that a prompt has: "remember:". What else a prompt means is for the keeper to judge.

const rememberWord = "remember"

// Statement is something that the user asked to have remembered.
type Statement struct {
	Kind  memory.Kind
	Text  string
	Quote string
	Files []string
}

// Statements finds what a redacted prompt asks to have remembered: the rest of the line after the mark, with
// what it leads up to, or else each item of the list below it. It also reports whether the prompt says nothing else.
func Statements(prompt string) (said []Statement, only bool) {
	only = true
	fence := ""
	rows := strings.Split(prompt, "\n")
	for i := 0; i < len(rows); i++ {
		row := strings.TrimSpace(rows[i])
		fence = fenceAfter(fence, row)
		before, text, marked := cutMark(row)
		if !marked || fence != "" || strings.HasPrefix(row, ">") || isSetting(text, indentOf(rows[i]) > 0) {
			only = only && row == ""
			continue
		}
		if text == "" {
			items, used := listAt(rows[i+1:])
			i += used
			for _, item := range items {
				said = append(said, statement(item, item))
			}
			only = only && before == ""
			continue
		}
		if endsInColon(text) {
			parts, used := blockAt(rows[i+1:])
			i += used
			whole := strings.TrimSpace(text + " " + strings.Join(parts, "; "))
			said = append(said, statement(whole, whole))
			only = only && before == ""
			continue
		}
		kept := withoutQuestions(text)
		if kept != "" {
			said = append(said, statement(kept, strings.TrimSuffix(row[len(before):], text)+kept))
		}
		only = only && before == "" && kept == text
	}
	return said, only && len(said) > 0
}

// isSetting reports whether what follows the mark is the value of a key in code, as in `remember: true`.
func isSetting(text string, indented bool) bool {
	value := strings.TrimRight(text, ",;")
	_, notBool := strconv.ParseBool(value)
	_, notNumber := strconv.Atoi(value)
	oneWord := value != "" && !strings.ContainsFunc(value, func(r rune) bool { return r == ' ' || r > unicode.MaxASCII })
	return notBool == nil || notNumber == nil || indented && oneWord
}

// fenceAfter is the fence of the code block that is open after a row, given the one that was open before it.
func fenceAfter(open, row string) string {
	if !strings.HasPrefix(row, "```") && !strings.HasPrefix(row, "~~~") {
		return open
	}
	rest := strings.TrimLeft(row, row[:1])
	fence := strings.TrimSuffix(row, rest)
	switch {
	case open == "" && !strings.Contains(rest, fence):
		return fence
	case strings.HasPrefix(fence, open):
		return ""
	}
	return open
}

// endsInMark reports whether a prompt ends with the mark, so that its list is still to come.
func endsInMark(typed string) bool {
	lastRow := typed[strings.LastIndexByte(typed, '\n')+1:]
	_, text, marked := cutMark(lastRow)
	return marked && text == ""
}

// cutMark cuts a row around "remember" and a colon of any script, where those open a clause.
func cutMark(row string) (before, after string, found bool) {
	for at := range max(0, len(row)-len(rememberWord)) {
		end := at + len(rememberWord)
		if row[at]|0x20 != 'r' || !strings.EqualFold(row[at:end], rememberWord) {
			continue
		}
		rest := strings.TrimLeftFunc(row[end:], isSpaceOrEmphasis)
		colon, size := utf8.DecodeRuneInString(rest)
		if norm.NFKC.String(string(colon)) != ":" || !opensClause(row[:at]) {
			continue
		}
		after = rest[size:]
		if strings.HasSuffix(row[:at], "**") {
			after = strings.TrimPrefix(after, "**")
		}
		if strings.HasSuffix(row[:at], "(") {
			after, _, _ = strings.Cut(after, ")")
		}
		before = strings.TrimRight(row[:at], "*")
		if strings.EqualFold(strings.TrimSpace(before), "please") {
			before = ""
		}
		return before, strings.TrimSpace(after), true
	}
	return "", "", false
}

func isSpaceOrEmphasis(r rune) bool { return unicode.IsSpace(r) || r == '*' }

// opensClause reports whether what follows a text starts afresh: not in mid-sentence, as in
// "I don't remember: …", and not inside a quotation or code. The mark may also be written "please remember:".
func opensClause(before string) bool {
	if endsInQuotation(before) || endsInArguments(before) {
		return false
	}
	before = strings.TrimSuffix(strings.TrimRightFunc(strings.ToLower(before), isSpaceOrEmphasis), "please")
	last, size := utf8.DecodeLastRuneInString(strings.TrimSpace(before))
	opensQuotation := unicode.In(last, unicode.Pi, unicode.Ps) && last != '(' || strings.ContainsRune("'_/:", last)
	return size == 0 || unicode.IsPunct(last) && !opensQuotation
}

// endsInArguments reports whether a text ends where an argument or a key would follow, as in "login(" or "{ email,".
func endsInArguments(text string) bool {
	name, opens := strings.CutSuffix(text, "(")
	if opens {
		last, _ := utf8.DecodeLastRuneInString(name)
		return last <= unicode.MaxASCII && (unicode.IsLetter(last) || unicode.IsDigit(last))
	}
	inBrackets := strings.LastIndexAny(text, "([{") > strings.LastIndexAny(text, ")]}") ||
		strings.Count(text, "(") > strings.Count(text, ")")
	return inBrackets && strings.HasSuffix(strings.TrimSpace(text), ",")
}

// endsInQuotation reports whether a text opens a quotation that it does not close.
func endsInQuotation(text string) bool {
	if strings.Count(text, "`")%2 == 1 || strings.Count(text, `"`)%2 == 1 {
		return true
	}
	// Languages pair these marks in different ways, such as „…“ and »…«, so only their number counts.
	marks := 0
	for _, r := range text {
		if strings.ContainsRune("“”„«»「」『』", r) {
			marks++
		}
	}
	return marks%2 == 1
}

// withoutQuestions cuts a line before its first question, which states nothing.
// A question mark in a quotation, or after which the sentence goes on in lower case, is a sign like any other.
func withoutQuestions(text string) string {
	start, end := 0, 0
	for _, part := range Sentences(text) {
		end += strings.Index(text[end:], part) + len(part)
		next, _ := utf8.DecodeRuneInString(strings.TrimSpace(text[end:]))
		switch {
		case !strings.HasSuffix(norm.NFKC.String(part), "?"):
			start = end
		case !unicode.IsLower(next) && !endsInQuotation(text[:end]):
			return strings.TrimSpace(text[:start])
		}
	}
	return text
}

func endsInColon(text string) bool { return strings.HasSuffix(norm.NFKC.String(text), ":") }

// blockAt reads the code block or the list with which rows start, and says how many rows it takes.
func blockAt(rows []string) (parts []string, used int) {
	first := slices.IndexFunc(rows, func(row string) bool { return strings.TrimSpace(row) != "" })
	if first < 0 {
		return nil, 0
	}
	fence := fenceAfter("", strings.TrimSpace(rows[first]))
	if fence == "" {
		return listAt(rows)
	}
	for used = first + 1; used < len(rows) && fence != ""; used++ {
		row := strings.TrimSpace(rows[used])
		fence = fenceAfter(fence, row)
		if fence != "" && row != "" {
			parts = append(parts, "`"+row+"`")
		}
	}
	return parts, used
}

// listAt reads the list with which rows start, and says how many rows it takes. A list of bullets or numbers ends at
// the first row that is neither an item nor indented; any other at a blank row. What is nested under an item is part of it.
func listAt(rows []string) (items []string, used int) {
	bulleted := false
	var depth, lastDepth int // of the list, and of its last bullet
	for ; used < len(rows); used++ {
		row := strings.TrimSpace(rows[used])
		item, marked := listItem(row)
		indent := indentOf(rows[used])
		switch {
		case fenceAfter("", row) != "", row == "" && len(items) > 0 && !bulleted:
			return items, used
		case row == "":
		case bulleted && marked && indent > depth+1:
			items[len(items)-1] = nested(items[len(items)-1], item, indent > lastDepth)
			lastDepth = indent
		case len(items) == 0 || marked || !bulleted:
			items = append(items, item)
			bulleted = bulleted || marked
			depth, lastDepth = indent, indent
		case indent > 0:
			items[len(items)-1] += " " + row
		default:
			return items, used
		}
	}
	return items, used
}

func indentOf(row string) int {
	row = strings.ReplaceAll(row, "\t", "    ")
	return len(row) - len(strings.TrimLeftFunc(row, unicode.IsSpace))
}

// nested puts an item after the text above it, which it either belongs to or stands beside.
func nested(above, item string, belongs bool) string {
	switch {
	case endsInColon(above):
		return above + " " + item
	case belongs:
		return above + ": " + item
	}
	return above + "; " + item
}

// listItem takes the bullet or number off a row, and reports whether it had one.
func listItem(row string) (string, bool) {
	for _, bullet := range []string{"- ", "* ", "+ ", "•", "・"} {
		item, found := strings.CutPrefix(row, bullet)
		if found {
			return strings.TrimSpace(item), true
		}
	}
	mark, item, _ := strings.Cut(row, " ")
	number := strings.TrimRight(mark, ".)")
	if number != mark && number != "" && strings.Trim(number, "0123456789") == "" {
		return strings.TrimSpace(item), true
	}
	return row, false
}

func statement(text, quote string) Statement {
	return Statement{Kind: KindOf(text), Text: Line(text, memory.MaxText), Quote: Line(quote, memory.MaxQuote), Files: NamedFiles(text)}
}

// KindOf is the kind under which a saved text is listed if none was given. It has no bearing on what is told.
func KindOf(text string) memory.Kind {
	if hasAny(text, "never", "always", "must", "don't", "dont", "do not", "avoid") {
		return memory.Constraint
	}
	return memory.Fact
}

// NamedFiles lists the first few of a project's files that a statement names.
func NamedFiles(text string) []string {
	files := slices.DeleteFunc(words.Paths(text), func(p string) bool { return !words.SourceFile(p) })
	return files[:min(len(files), 10)]
}
