package shell

import (
	"iter"
	"strconv"
	"strings"

	"carryover/src/internal/secret"
)

const (
	maxOutputLine = 1000 // bytes that are read of one line
	maxProof      = 200
)

// cutHeader takes the client's "Exit code N" off an output. The status is 0 without one.
func cutHeader(output string) (status int, rest string) {
	first, rest, _ := strings.Cut(output, "\n")
	number, ok := strings.CutPrefix(strings.TrimPrefix(strings.TrimSpace(first), "Error: "), "Exit code ")
	status, err := strconv.Atoi(number)
	if !ok || err != nil {
		return 0, output
	}
	return status, rest
}

// linesOf yields the lines of an output that are not blank, without colours, indentation and the labels
// of task runners. Of a long output it yields the two ends.
func linesOf(output string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, part := range endsOf(output, maxOutput/2) {
			for line := range strings.Lines(part) {
				// A progress display redraws its line after each carriage return.
				line = strings.TrimRight(line, "\r\n")
				line = line[strings.LastIndexByte(line, '\r')+1:]
				if len(line) > maxOutputLine {
					line = line[:strings.LastIndexAny(line[:maxOutputLine], " \t")+1]
				}
				line = withoutLabel(strings.Trim(printable(line), " \t=\uFEFF"))
				if line != "" && !yield(line) {
					return
				}
			}
		}
	}
}

// endsOf gives the whole lines within so many bytes of each end of an output, or all of it if that leaves nothing out.
func endsOf(output string, size int) [2]string {
	if len(output) <= 2*size {
		return [2]string{output}
	}
	start, end := output[:size], output[len(output)-size:]
	return [2]string{start[:strings.LastIndexByte(start, '\n')+1], end[strings.IndexByte(end, '\n')+1:]}
}

// printable drops terminal escapes and control characters other than tabs.
func printable(s string) string {
	i := 0
	for i < len(s) && isPrinted(s[i]) {
		i++
	}
	if i == len(s) {
		return s
	}
	out := append(make([]byte, 0, len(s)), s[:i]...)
	for ; i < len(s); i++ {
		if strings.HasPrefix(s[i:], "\x1b[") {
			for i += 2; i < len(s) && s[i] < '@'; {
				i++
			}
		} else if isPrinted(s[i]) {
			out = append(out, s[i])
		}
	}
	return string(out)
}

func isPrinted(b byte) bool { return b >= ' ' && b != 0x7f || b == '\t' }

// withoutLabel drops mise's "[test] ", Turborepo's "web:test: " and pnpm's "packages/web test: ".
func withoutLabel(line string) string {
	if len(line) > 2 && line[0] == '[' && 'a' <= line[1] && line[1] <= 'z' {
		label, rest, ok := strings.Cut(line, "] ")
		if ok && !strings.Contains(label, " ") && !among(label[1:], "warn error") {
			return strings.TrimLeft(rest, " \t=")
		}
	}
	label, _, ok := strings.Cut(line[:min(len(line), 60)], ": ")
	i := strings.LastIndexAny(label, ": ")
	if !ok || i <= 0 || !among(label[i+1:], "test build lint typecheck") || strings.Contains(label[:i], " ") {
		return line
	}
	if label[i] == ' ' && !strings.Contains(label, "/") {
		return line
	}
	return strings.TrimLeft(line[len(label)+len(": "):], " \t=")
}

// excerpt makes a line of output fit to keep. It is redacted before it is cut, since half a secret is not recognised.
func excerpt(line string) string {
	line = strings.Join(strings.Fields(secret.Redact(line)), " ")
	if len(line) > maxProof {
		line = strings.ToValidUTF8(line[:maxProof], "") + "…"
	}
	return line
}
