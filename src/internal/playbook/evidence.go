package playbook

import (
	"net/netip"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"carryover/src/internal/search/words"
)

// This file proves what can be proved of an answer in any language: that a quote was said, and that a name is not made up.

// minQuote, in bytes, is the least of a line that proves anything.
const minQuote = 8

// plain is a text without the differences that copying brings: case, spacing, emphasis and the shapes of quotation marks.
func plain(text string) string {
	text = strings.Map(func(r rune) rune {
		switch r {
		case '‘', '’':
			return '\''
		case '“', '”':
			return '"'
		case '`':
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(strings.ReplaceAll(text, "**", "")))
	return strings.Join(strings.Fields(text), " ")
}

// letters is a plain text without spaces and accents, which a model corrects as it quotes.
func letters(plain string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ', unicode.Is(unicode.Mn, r):
			return -1
		case r == 'ı': // the small letter of I in Turkish
			return 'i'
		}
		return r
	}, norm.NFD.String(plain))
}

// evidence is the lines of a request, each also in its plain forms.
type evidence []witness

type witness struct {
	line
	plain, letters string
}

func evidenceOf(parts ...part) (all evidence) {
	for _, p := range parts {
		for _, t := range p.shown {
			for _, l := range t.lines {
				text := plain(l.text)
				all = append(all, witness{l, text, letters(text)})
			}
		}
	}
	return all
}

// quoting lists the lines that hold a quote: what a person typed first, and else the latest first.
func (e evidence) quoting(quote string) (found []line) {
	quote = plain(quote)
	for _, w := range slices.Backward(e) {
		bare := strings.Trim(strings.TrimPrefix(quote, strings.ToLower(string(w.voice))+": "), `." `)
		provesSomething := len(bare) >= minQuote || bare != "" && bare == strings.Trim(w.plain, `." `)
		quoted := letters(bare)
		if provesSomething && quoted != "" && strings.Contains(w.letters, quoted) {
			found = append(found, w.line)
		}
	}
	slices.SortStableFunc(found, func(a, b line) int { return compareTrueFirst(a.voice == typed, b.voice == typed) })
	return found
}

// sources are plain texts from which an entry may take its commands, paths and addresses.
type sources []string

// sourcesFor is what a session's lines show. A wish may name only what the user typed or chose and what was really done,
// and identifiers, so that nothing which the agent merely read or said can become an order.
func (e evidence) sourcesFor(session string, wish bool) (s sources) {
	for _, w := range e {
		firstHand := w.voice == typed || w.voice == choice || w.voice == ran || w.voice == edited || w.voice == stopped
		switch {
		case w.session != session:
		case firstHand || !wish:
			s = append(s, w.plain, plain(w.branch))
		case w.voice == failed:
			call, _, _ := strings.Cut(w.plain, " → ")
			s = append(s, call)
		case w.voice == replied:
			s = append(s, identifiersIn(w.plain)...)
		}
	}
	return slices.Compact(s)
}

// shareWord reports whether the sources have a word of a text, other than a number or one of the shortest.
func (s sources) shareWord(text string) bool {
	const shortest = 4 // bytes
	known := words.ReadWording(strings.Join(s, " "))
	return slices.ContainsFunc(words.ReadWording(text), func(word string) bool {
		return len(word) >= shortest && strings.ContainsFunc(word, unicode.IsLetter) && slices.Contains(known, word)
	})
}

// identifiersIn are the words of a text that are no path, address or flag. One at a time, they make no command either.
func identifiersIn(text string) []string { return slices.DeleteFunc(asciiWords(text), isName) }

// lacks finds a command, path or address in a text that no source has, or returns "".
func (s sources) lacks(text string) string {
	for i, span := range strings.Split(norm.NFKC.String(text), "`") {
		inBackquotes := i%2 == 1
		if inBackquotes && !s.hasCommands(plain(span)) {
			return span
		}
		for _, word := range asciiWords(span) {
			if !inBackquotes && !s.hasWord(word) {
				return word
			}
		}
	}
	return ""
}

// hasCommands reports whether each command of a line stands in one source, with its words in their order.
func (s sources) hasCommands(line string) bool {
	for command := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune("&|;", r) }) {
		pieces := fixedPieces(command)
		if !slices.ContainsFunc(s, func(source string) bool { return holdsInOrder(source, pieces) }) {
			return false
		}
	}
	return true
}

// fixedPieces are the words of a command without what stands for something else: <name>, {name}, * and three dots.
// A piece that such a gap follows ends in *.
func fixedPieces(command string) []string {
	for _, brackets := range []string{"<>", "{}"} {
		for {
			before, rest, opened := strings.Cut(command, brackets[:1])
			name, following, closed := strings.Cut(rest, brackets[1:])
			if !opened || !closed || strings.ContainsAny(name, "/.") {
				break
			}
			command = before + "*" + following
		}
	}
	command = strings.NewReplacer("...", "* ", "*", "* ").Replace(command)
	return strings.FieldsFunc(command, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`"'(),=`, r) })
}

func holdsInOrder(source string, pieces []string) bool {
	for _, piece := range pieces {
		var found bool
		source, found = after(source, piece)
		if !found {
			return false
		}
	}
	return true
}

// after is what follows a piece in a source. A name must end where the source's does: --force is not in --force-with-lease.
func after(source, piece string) (rest string, found bool) {
	piece, open := strings.CutSuffix(piece, "*")
	mustEnd := !open && isName(piece)
	piece = strings.TrimSuffix(piece, "/")
	for {
		_, source, found = strings.Cut(source, piece)
		goesOn := source != "" && strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789-_", rune(source[0]))
		if !found || !mustEnd || !goesOn {
			return source, found
		}
	}
}

// asciiWords cuts out what could be a name, also from a script that has no spaces.
func asciiWords(text string) (found []string) {
	isBreak := func(r rune) bool {
		return r > unicode.MaxASCII || unicode.IsSpace(r) || strings.ContainsRune(`"'()[],;`, r)
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), isBreak) {
		found = append(found, strings.TrimRight(word, ".:!?"))
	}
	return found
}

// hasWord reports whether a word of prose is no path, address or flag, or else stands in a source.
func (s sources) hasWord(word string) bool {
	product, ofJavaScript := strings.CutSuffix(word, ".js") // people type "node" for Node.js
	if ofJavaScript && !isName(product) && s.hasCommands(product) {
		return true
	}
	return !isName(word) || s.hasCommands(word) || isPairOfWords(word) && s.hasEach(strings.FieldsFunc(word, unicode.IsPunct))
}

func (s sources) hasEach(parts []string) bool {
	return !slices.ContainsFunc(parts, func(part string) bool { return !s.hasCommands(words.Stem(part)) && !s.hasCommands(part) })
}

// isName recognises a path, an address or a flag by its shape.
func isName(word string) bool {
	host, _, _ := strings.Cut(word, ":")
	_, notNumeric := netip.ParseAddr(host)
	ending := strings.TrimPrefix(path.Ext(host), ".")
	dotted := ending != "" && unicode.IsLetter(rune(ending[0])) && len(host) > len("e.g")
	return notNumeric == nil || dotted || len(word) > 2 && (strings.ContainsAny(word, `/\@$`) || strings.HasPrefix(word, "--"))
}

// isPairOfWords recognises "and/or", which only looks like a path.
func isPairOfWords(word string) bool {
	return strings.Index(word, "/") > 0 && !strings.ContainsAny(word, `.:~\@$_`) && !strings.HasSuffix(word, "/")
}
