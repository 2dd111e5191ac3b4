package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// An echo ends a line that prints its real exit status: `; echo "status: $?"` or `&& echo yes || echo no`.
type echo struct {
	label   string // stands before the number
	yes, no string
}

// cutEcho takes the echo, if there is one, off the statements of a line.
func cutEcho(line string, stmts []*syntax.Stmt) (*echo, []*syntax.Stmt) {
	if len(stmts) == 0 {
		return nil, stmts
	}
	before, last := slices.Clip(stmts[:len(stmts)-1]), stmts[len(stmts)-1]
	label, printsStatus := strings.CutSuffix(echoed(line, last), "$?")
	if printsStatus && len(before) > 0 && !strings.ContainsAny(label, "$`<>") {
		return &echo{label: label}, before
	}
	or := joinedBy(syntax.OrStmt, last)
	if or == nil {
		return nil, stmts
	}
	and := joinedBy(syntax.AndStmt, or.X)
	if and == nil {
		return nil, stmts
	}
	yes, no := echoed(line, and.Y), echoed(line, or.Y)
	if yes == "" || no == "" || strings.Contains(yes, no) || strings.ContainsAny(yes+no, "$`\\*?{~") {
		return nil, stmts
	}
	return &echo{yes: yes, no: no}, append(before, and.X)
}

func isPlain(stmt *syntax.Stmt) bool {
	return len(stmt.Redirs) == 0 && !stmt.Background && !stmt.Negated
}

func joinedBy(op syntax.BinCmdOperator, stmt *syntax.Stmt) *syntax.BinaryCmd {
	c, ok := stmt.Cmd.(*syntax.BinaryCmd)
	if ok && c.Op == op && isPlain(stmt) {
		return c
	}
	return nil
}

// echoed is what a statement prints if it is an echo without flags, or "".
func echoed(line string, stmt *syntax.Stmt) string {
	c, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || len(c.Args) < 2 || len(c.Assigns) > 0 || c.Args[0].Lit() != "echo" || isFlag(c.Args[1].Lit()) || !isPlain(stmt) {
		return ""
	}
	var words []string
	for _, a := range c.Args[1:] {
		words = append(words, readWord(line, a).value)
	}
	return strings.Join(words, " ")
}

// read takes the status off the end of an output.
func (e *echo) read(output string) (status int, rest string, ok bool) {
	output = strings.TrimRight(output, "\r\n ")
	start := strings.LastIndexByte(output, '\n') + 1
	rest, last := output[:start], printable(output[start:])
	switch {
	case e.yes == "":
		number, labelled := strings.CutPrefix(last, e.label)
		status, err := strconv.Atoi(number)
		return status, rest, labelled && err == nil
	case last == e.no:
		return 1, rest, true
	}
	// The standard error comes last, so the check itself may have written that line.
	return 0, rest, last == e.yes && !strings.Contains(rest, e.no)
}
