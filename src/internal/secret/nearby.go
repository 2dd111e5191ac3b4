package secret

import (
	"strings"
	"unicode/utf8"
)

// maxNearby is how many words after its label a secret may stand.
const maxNearby = 9

// linkingWords join a password to its value, in the languages of the labels.
const linkingWords = "is s be are ist lautet war auf es era est sera e eh er ar on jest je är é è là adalah sono"

// namingWords and prepositions say that the generated value after them only names something.
const (
	namingWords = "commit commits sha sha1 sha256 md5 hash digest checksum id ids uuid rev revision ref " +
		"session request trace run job task agent fingerprint etag nonce version branch"
	prepositions = "in at since from by"
)

// A cursor reads the words after a label, in any language or syntax.
type cursor struct {
	text     string
	span     // the word at hand
	previous string
	linked   bool // a sign, a linking word or a word in another script stands right before it
	assigned bool // an equals sign stands somewhere before it
}

// advance moves to the next word of the sentence. After a colon that may be on a later line.
func (c *cursor) advance() bool {
	text := c.text
	c.previous = text[c.start:c.end]
	c.linked = among(c.previous, linkingWords)
	announced := false
	i := c.end
	for i < len(text) && !startsValue(text, i) {
		r, size := runeAt(text, i)
		switch {
		case r == '\n' && !announced, strings.ContainsRune("。！？;?", r), r == '.' && !is(at(text, i+1), alnum):
			return false
		case r == ':', r == '：':
			announced = true
			c.linked = true
		case r == '=':
			c.assigned = true
			c.linked = true
		case r == '|', r == '\t', r == '-', r >= utf8.RuneSelf:
			c.linked = true
		case r == ',':
			c.linked = false
		case r == '\\':
			size = skipEscape(text, i) - i
		}
		i += size
	}
	end := i
	for end < len(text) && !endsValue(text[end]) {
		end++
	}
	c.span = span{i, i + len(strings.TrimRight(strings.TrimSuffix(strings.TrimSuffix(text[i:end], "»"), "**"), ".:?"))}
	return c.found()
}

func endsValue(b byte) bool {
	const threeBytes = 0xe0 // from here on, the scripts that are written without spaces
	return b >= threeBytes || is(b, blank|newline|quote|escape) || strings.IndexByte("|,;()<>[]{}", b) >= 0
}

func startsValue(text string, i int) bool {
	const accented = 0xc3 // the first byte of à to ÿ
	return is(text[i], alnum) || text[i] == accented || strings.IndexByte("$/_-~@!#", text[i]) >= 0 && is(at(text, i+1), word)
}

// nearby finds a value in the sentence after a label, where no syntax that is
// known joins the two. It must therefore look like a secret by itself.
func nearby(text string, from int, kind label) span {
	if at(text, from) == '/' || at(text, from) == '.' && is(at(text, from+1), alnum) {
		return span{} // the label is part of a path, or an object
	}
	c := cursor{text: within(text, from), span: span{from, from}}
	for distance := 0; distance < maxNearby && c.advance(); distance++ {
		v := text[c.start:c.end]
		if c.isGeneratedSecret(v, kind, distance) {
			if c.end == len(c.text) { // a long one, cut short
				c.end = skip(text, c.end, word|base64Sign)
			}
			return c.span
		}
		quoted := is(at(text, c.start-1), quote) && is(at(text, c.end), quote)
		introduced := c.linked && distance <= 6 || quoted && c.assigned && distance <= 3 && !namesSecret(v)
		if kind == passwordLabel && introduced && chosen(v) {
			return c.span
		}
	}
	return span{}
}

func (c *cursor) isGeneratedSecret(v string, kind label, distance int) bool {
	if !generated(v) || among(c.previous, namingWords) || among(c.previous, prepositions) || hasSuffixFold(c.previous, "_id") {
		return false
	}
	mayBeName := isHash(v) && (len(v) == commitHashLength || kinds(v)&joiner != 0)
	if kind == weakLabel {
		return !mayBeName && distance <= 3 && !startsWithName(v)
	}
	return !mayBeName || distance == 0 || c.linked && distance <= 4
}

// startsWithName is true of a cache's key, such as deps-linux-9f86d081884c7d65.
func startsWithName(v string) bool {
	parts := strings.SplitN(v, "-", 3)
	return len(parts) == 3 && parts[0] != "" && parts[1] != "" && only(parts[0]+parts[1], lower|dot)
}

// beforeLabel finds the value in "use x as the password" and "x is my API key".
func beforeLabel(text string, start int, kind label) span {
	from := max(0, start-maxLook)
	before := text[from:start]
	owned := false
	for range 4 {
		before = strings.TrimRight(before, " ")
		cut := strings.LastIndexAny(before, " \n")
		w := before[cut+1:]
		before = before[:max(cut, 0)]
		if w == "as" || w == "is" && owned {
			first := strings.LastIndexAny(before, " \n") + 1
			v := strings.Trim(before[first:], "\"'`*")
			if generated(v) && !isHash(v) || kind == tokenLabel && generated(v) || kind == passwordLabel && chosen(v) {
				first += from + strings.Index(before[first:], v)
				return span{first, first + len(v)}
			}
		}
		owned = among(w, "the my our your")
		if w == "" || !only(w, letter) {
			break
		}
	}
	return span{}
}
