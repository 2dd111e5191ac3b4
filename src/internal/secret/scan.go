package secret

import (
	"strings"
	"unicode/utf8"
)

// maxLook bounds how far a rule reads before it knows whether it has found a secret. That keeps the
// scan linear; a secret, once found, may be of any length.
const maxLook = 256

// A span is the place of a secret in the text. The zero span means none.
type span struct{ start, end int }

func (s span) found() bool { return s.end > s.start }

// within is as much of text as a rule that starts at from may read.
func within(text string, from int) string { return text[:min(len(text), from+maxLook)] }

// A scanner walks a text word by word, and asks of each whether it is a secret or announces one.
type scanner struct {
	text     string
	pos      int      // where the last secret ended
	command  *command // the last one on this line that takes a password after a flag
	awsID    int      // where the last AWS key id ended, since its secret half has no shape of its own
	manifest int      // where the last Kubernetes Secret began
	column   column   // the column of secrets in the table that is being read
}

// next finds the next secret.
func (s *scanner) next() span {
	text := s.text
	sieves := theSieves()
	for i := s.pos; i < len(text); {
		var found span
		end := i + 1
		c := classes[text[i]]
		switch {
		case c&word != 0:
			end = skip(text, end, word)
			announces := end < 3 || sieves.ends.has(text[end-3:end])
			if announces || s.awsID > 0 || text[i] == '-' || mayBeToken(text, i, end) || beforeSign(text, end) {
				found = s.judge(i, end, announces)
			}
		case c&blank != 0:
		case c&escape != 0:
			end = skipEscape(text, i)
		case c&newline != 0:
			s.command = nil
			found = s.column.cellAfter(text, i)
		case text[i] == '%' && is(at(text, i+1), digit) && is(at(text, i+2), alnum):
			end = i + len("%20") // an escape in an address
		case text[i] >= 0xc0 && i+3 <= len(text) && sieves.foreign.has(text[i:]): // the first byte of a letter
			found = afterForeignLabel(text, i)
		}
		if found.found() && found.start >= s.pos {
			s.pos = found.end
			return found
		}
		i = end
	}
	s.pos = len(text)
	return span{}
}

// mayBeToken reports whether the word text[start:end] is long, or goes on after a sign that tokens have.
func mayBeToken(text string, start, end int) bool {
	goesOn := is(at(text, end), dot|base64Sign) && is(at(text, end+1), word|base64Sign) || at(text, end) == '~'
	return end-start >= shortestToken || goesOn
}

// beforeSign reports whether the word that ends at i may be a name with a value.
func beforeSign(text string, i int) bool {
	c := at(text, i)
	if is(c, quote) {
		i++
		c = at(text, i)
	}
	if c == ' ' {
		c = at(text, i+1)
	}
	return c == ':' || c == '='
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

// judge finds the secret that the word text[start:end] is, or announces.
func (s *scanner) judge(start, end int, announces bool) span {
	text := s.text
	w := text[start:end]
	if w[0] == '-' && strings.HasSuffix(w, "--BEGIN") {
		return pemBlock(text, start, end)
	}
	if w[0] == '-' && s.command != nil {
		found := s.command.afterFlag(text, start, end)
		if found.found() {
			return found
		}
	}
	found := s.byShape(start, end)
	if found.found() {
		return found
	}
	if strings.HasPrefix(text[end:], "://") {
		return inURL(text, end+len("://"))
	}
	if at(text, end) == ':' {
		found := beforeHost(text, start, end)
		if found.found() {
			return found
		}
	}
	return s.byName(start, end, announces)
}

// byName finds the value of the word text[start:end], if that word says that it is a secret.
func (s *scanner) byName(start, end int, announces bool) (found span) {
	text := s.text
	w := text[start:end]
	kind := noLabel
	if announces {
		named := theSieves().commands[w]
		if named != nil {
			s.command = named
		}
		kind = labelAt(text, start, end)
	}
	hasSign := beforeSign(text, end)
	if kind != noLabel {
		found = s.announced(start, end, kind)
	} else if hasSign {
		found = afterQualifiedLabel(text, start, end)
	}
	if w == "Secret" && strings.HasSuffix(text[:start], "kind: ") {
		s.manifest = end
	}
	if found.found() || !hasSign {
		return found
	}
	if s.manifest > 0 && start-s.manifest < manifestLook {
		found := base64Field(text, end)
		if found.found() {
			return found
		}
	}
	return afterServiceName(text, end)
}

// byShape finds a secret that needs no name beside it.
func (s *scanner) byShape(start, end int) span {
	text := s.text
	if start-s.awsID >= 64 {
		s.awsID = 0
	}
	if s.awsID > 0 {
		found := awsSecret(text, start)
		if found.found() {
			return found
		}
	}
	if !mayBeToken(text, start, end) {
		return span{}
	}
	found := token(text, start, end)
	if !found.found() && (end-start >= shortestToken || at(text, end) == '~') {
		return markedToken(text, max(s.pos, start-64), start)
	}
	if found.end-found.start == 20 && text[found.start] == 'A' {
		s.awsID = found.end
	}
	return found
}

// announced finds the secret of the label text[start:end], from the surest place to the least.
func (s *scanner) announced(start, end int, kind label) span {
	text := s.text
	found := labelled(text, start, end, kind)
	if found.found() {
		return found
	}
	if kind != passwordLabel && kind != tokenLabel && kind != weakLabel {
		return span{}
	}
	s.column.notice(text, start, end, kind)
	found = nearby(text, end, kind)
	if found.found() {
		return found
	}
	return beforeLabel(text, start, kind)
}

// runeAt is the character that starts at s[i], and its size.
func runeAt(s string, i int) (rune, int) { return utf8.DecodeRuneInString(s[min(i, len(s)):]) }
