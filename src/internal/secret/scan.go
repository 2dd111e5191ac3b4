package secret

import "strings"

// maxLook bounds how far a rule reads before it knows whether it has found a secret. That keeps the
// scan linear; a secret, once found, may be of any length.
const maxLook = 256

// A span is the place of a secret in the text. The zero span means none.
type span struct{ start, end int }

func (s span) found() bool { return s.end > s.start }

// A scanner walks a text word by word, and asks of each whether it is a secret or announces one.
type scanner struct {
	text    string
	pos     int
	program string // the last program on this line that takes a password after a short flag
	awsID   int    // where the last AWS key id ended, since its secret half has no shape of its own
}

func (s *scanner) next() span {
	text, i, ends := s.text, s.pos, &theSieves().ends
	for i < len(text) {
		c := classes[text[i]]
		if c&word == 0 {
			if c&escape != 0 {
				i = skipEscape(text, i)
				continue
			}
			if c&newline != 0 {
				s.program = ""
			}
			i++
			continue
		}
		end := skip(text, i+1, word)
		announces := end < 3 || ends.has(text[end-3:end])
		if after := at(text, end); announces || end-i >= shortestToken || after == '.' || after == ':' || text[i] == '-' || s.awsID > 0 {
			if found := s.judge(i, end, announces); found.found() {
				s.pos = found.end
				return found
			}
		}
		i = end
	}
	s.pos = i
	return span{}
}

// skipEscape passes a written \n, a continued line or a colour code, so that its last letter does not
// join the word after it.
func skipEscape(text string, i int) int {
	next := at(text, i+1)
	switch {
	case text[i] == '\\' && next == '\r' && at(text, i+2) == '\n':
		return i + 3
	case text[i] == '\\' && (next == 'n' || next == 't' || next == 'r' || next == '\n'):
		return i + 2
	case text[i] != '\\' && next == '[':
		end := i + 2
		for is(at(text, end), digit) || at(text, end) == ';' {
			end++
		}
		if at(text, end) == 'm' {
			return end + 1
		}
	}
	return i + 1
}

func (s *scanner) judge(start, end int, announces bool) span {
	text := s.text
	w, after := text[start:end], at(text, end)
	if w[0] == '-' {
		if strings.HasSuffix(w, "--BEGIN") {
			return pemBlock(text, start, end)
		}
		if s.program != "" {
			if found := shortFlag(s.program, text, start, end); found.found() {
				return found
			}
		}
	}
	if start-s.awsID >= 64 {
		s.awsID = 0
	}
	if s.awsID > 0 {
		if found := awsSecret(text, start); found.found() {
			return found
		}
	}
	if len(w) >= shortestToken || after == '.' && len(w) <= 6 {
		if found := token(text, start, end); found.found() {
			if found.end-found.start == 20 && text[found.start] == 'A' {
				s.awsID = found.end
			}
			return found
		}
	}
	if after == ':' {
		if strings.HasPrefix(text[end:], "://") {
			return inURL(text, end+3)
		}
		if found := beforeHost(text, start, end); found.found() {
			return found
		}
	}
	if !announces {
		return span{}
	}
	if kinds(w)&upper == 0 && among(w, shortFlagPrograms) {
		s.program = w
	}
	if kind := labelOf(w); kind != noLabel {
		return labelled(text, start, end, kind)
	}
	return span{}
}
