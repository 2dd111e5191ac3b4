package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A word is an argument or an assignment of a command.
type word struct {
	value    string // without quotes; expansions stay as written
	source   string // as written
	expands  bool   // holds a variable or a command's output
	portable bool   // means the same in a new shell
}

func sourceOf(line string, n syntax.Node) string {
	from, to := int(n.Pos().Offset()), int(n.End().Offset())
	if from > to || to > len(line) {
		return ""
	}
	return line[from:to]
}

func readWord(line string, n *syntax.Word) word {
	w := word{source: sourceOf(line, n), portable: true}
	var value strings.Builder
	w.add(&value, line, n.Parts, false)
	w.value = value.String()
	return w
}

func (w *word) add(value *strings.Builder, line string, parts []syntax.WordPart, quoted bool) {
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			value.WriteString(unescape(p.Value, quoted))
		case *syntax.SglQuoted:
			value.WriteString(p.Value)
			w.portable = w.portable && !p.Dollar // its escapes are not decoded here
		case *syntax.DblQuoted:
			w.add(value, line, p.Parts, true)
		default:
			source := sourceOf(line, p)
			value.WriteString(source)
			w.expands = true
			w.portable = w.portable && among(source, "$HOME ${HOME} $PATH ${PATH} $PWD ${PWD} $(pwd) $(nproc) $PYTHONPATH")
		}
	}
}

func readAssignment(line string, a *syntax.Assign) word {
	if a.Name == nil || a.Naked || a.Array != nil || a.Append {
		return word{source: sourceOf(line, a)}
	}
	w := word{portable: true}
	if a.Value != nil && len(a.Value.Parts) > 0 {
		w = readWord(line, a.Value)
	}
	w.value, w.source = a.Name.Value+"="+w.value, a.Name.Value+"="+w.source
	return w
}

// unescape drops backslashes as the shell does; between double quotes few characters can be escaped.
func unescape(s string, quoted bool) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	var out strings.Builder
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) && (!quoted || strings.IndexByte("$`\"\\", s[i+1]) >= 0) {
			i++
		}
		out.WriteByte(s[i])
	}
	return out.String()
}

// among reports whether s is one of the words of a list that spaces separate.
func among(s, list string) bool {
	if s == "" || strings.IndexByte(s, ' ') >= 0 {
		return false
	}
	for from := 0; ; {
		i := strings.Index(list[from:], s)
		if i < 0 {
			return false
		}
		i += from
		from = i + len(s)
		if (i == 0 || list[i-1] == ' ') && (from == len(list) || list[from] == ' ') {
			return true
		}
	}
}

// valueAt is the value of words[i], or "" past the end.
func valueAt(words []word, i int) string {
	if i < len(words) {
		return words[i].value
	}
	return ""
}

// hasAny reports whether one of the words, up to its "=", is in the list.
func hasAny(words []word, list string) bool {
	return slices.ContainsFunc(words, func(w word) bool { return among(nameOf(w.value), list) })
}

// nameOf is the name of a variable or a flag that comes with its value.
func nameOf(s string) string {
	name, _, _ := strings.Cut(s, "=")
	return name
}

func firstWord(s string) string {
	first, _, _ := strings.Cut(s, " ")
	return first
}

func lastWord(s string) string { return s[strings.LastIndexByte(s, ' ')+1:] }

func isFlag(s string) bool { return len(s) > 1 && s[0] == '-' }

// hasShortFlag reports whether s is a group of one-letter flags, such as -lc, that has this one.
func hasShortFlag(s, letter string) bool {
	return isFlag(s) && s[1] != '-' && strings.Contains(s, letter)
}

func isAssignment(s string) bool {
	name, _, ok := strings.Cut(s, "=")
	return ok && syntax.ValidName(name)
}

// skipFlags returns the place of the first word from i that is neither a flag nor the value of one.
func skipFlags(words []word, i int, valued string) int {
	for ; i < len(words) && isFlag(words[i].value); i++ {
		if among(words[i].value, valued) {
			i++
		}
	}
	return min(i, len(words))
}

// programOf is a program's name without its folder, Windows extension or version.
func programOf(s string) string {
	s = s[strings.LastIndexAny(s, `/\`)+1:]
	for _, extension := range [...]string{".exe", ".cmd", ".bat"} {
		s = strings.TrimSuffix(s, extension)
	}
	if !strings.HasPrefix(s, "@") {
		s, _, _ = strings.Cut(s, "@")
	}
	if strings.HasPrefix(s, "python") && strings.Trim(s[len("python"):], "0123456789.") == "" || s == "py" {
		return "python"
	}
	return s
}

func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
func isLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }
