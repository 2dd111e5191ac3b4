package vault

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/textfile"
	"carryover/src/internal/secret"
)

// Limits on one note.
const (
	MaxNoteBytes = 10 << 20
	maxLinks     = 10_000  // and as many tags and aliases
	maxName      = 1_000   // bytes in a link, tag or alias
	maxMarks     = 400_000 // line ends, brackets and the like that are parsed
	maxSummary   = 300     // characters
)

// The relations of links in a note's body. One in a property has its name.
const (
	LinksTo = "links_to"
	Embeds  = "embeds"
)

// Link is a reference to a file of the vault, which need not exist.
type Link struct {
	// Target is as written, with any #heading and without the shown text.
	Target   string `json:"t"`
	Relation string `json:"r"`
}

// Note is what one Markdown file says. Secrets are redacted throughout.
type Note struct {
	Path    string
	Title   string
	Summary string
	// Opening is the start of the first paragraph, as plain text.
	Opening string
	Aliases []string
	// Tags are folded, distinct and without their #.
	Tags  []string
	Links []Link
	// Properties holds the other values of the frontmatter, one a line.
	Properties string
	// Body is the text after the frontmatter, without its %% comments %%.
	Body string
	// Problem says what could not be read. The rest is valid.
	Problem string
}

// Source is a note's file, read and not yet parsed.
type Source struct {
	Path string
	// Hash is the SHA-256 of the text. It is empty if none could be read.
	Hash    string
	Problem string
	text    string
}

// Read loads the note at path. A file that cannot be used has a Problem.
func (v Vault) Read(path string) Source {
	text, err := textfile.Read(v.Abs(path), MaxNoteBytes)
	problem := ""
	if errors.Is(err, textfile.ErrNotUTF8) {
		problem = "it is not saved as UTF-8, so some of its letters cannot be searched; save it as UTF-8"
	} else if err != nil {
		file, _ := v.Stat(path) // err says why it cannot be read
		if file.Size > MaxNoteBytes {
			return Source{Path: path, Problem: "it is over 10 MB, so only its name is indexed; split it"}
		}
		return Source{Path: path, Problem: unreadable(err)}
	}
	if strings.Contains(text, "\x00") {
		return Source{Path: path, Problem: "it holds binary data, so only its name is indexed; save it as UTF-8 text"}
	}
	return Source{Path: path, Hash: fmt.Sprintf("%x", sha256.Sum256([]byte(text))), Problem: problem, text: text}
}

func unreadable(err error) string {
	inner, ok := errors.AsType[*fs.PathError](err)
	if ok {
		err = inner.Err
	}
	return "it cannot be read: " + err.Error()
}

// Parse reads the note as Obsidian does. It cannot fail: see Note.Problem.
func (s Source) Parse() (n Note) {
	n = Note{Path: s.Path, Title: Title(s.Path), Problem: s.Problem}
	defer func() {
		// A fault in the YAML or Markdown parser must cost one note, not the build.
		if recover() != nil {
			n = Note{Path: n.Path, Title: n.Title, Problem: "it could not be parsed, so only its name is indexed"}
		}
	}()
	front, body := n.split(s.text)
	// A private section that the frontmatter leaves open goes on in the body.
	if strings.Contains(front, "<") && !strings.HasSuffix(secret.Redact(front+fence), fence) {
		body = "<private>" + body
	}
	n.Body = secret.Redact(body)
	n.readFrontmatter(front)
	n.readBody()
	n.Tags = distinct(&n, n.Tags)
	n.Aliases = distinct(&n, n.Aliases)
	n.Links = distinct(&n, n.Links)
	return n
}

func distinct[T comparable](n *Note, all []T) []T {
	seen := map[T]bool{}
	all = slices.DeleteFunc(all, func(v T) bool {
		repeated := seen[v]
		seen[v] = true
		return repeated
	})
	if len(all) > maxLinks {
		n.report("only its first %d links, tags and aliases are indexed; split it", maxLinks)
		return all[:maxLinks]
	}
	return all
}

func (n *Note) report(format string, args ...any) {
	if n.Problem == "" {
		n.Problem = memory.Clip(memory.OneLine(secret.Redact(fmt.Sprintf(format, args...))), maxSummary)
	}
}

// Title is a note's name: that of its file, without the extension.
func Title(file string) string {
	return memory.OneLine(norm.NFC.String(strings.TrimSuffix(path.Base(file), path.Ext(file))))
}

// Gist is the note in a line: its summary, or else its opening.
func (n Note) Gist() string { return cmp.Or(n.Summary, n.Opening) }

// IsConvention reports whether the note is shown at the start of every session.
func (n Note) IsConvention() bool {
	return !IsJournal(n.Path) && slices.ContainsFunc(n.Tags, func(tag string) bool { return under(tag, "convention") })
}

// Lacks names what the note is missing of the frontmatter that makes it
// findable: a summary, a scope tag and a facet tag.
func (n Note) Lacks() []string {
	var lacks []string
	if n.Summary == "" {
		lacks = append(lacks, "a one-sentence summary")
	}
	if !slices.ContainsFunc(n.Tags, isScope) {
		lacks = append(lacks, "a scope/… tag")
	}
	if !slices.ContainsFunc(n.Tags, isFacet) {
		lacks = append(lacks, "a facet tag (such as type/…, client/…, tool/… or convention/…)")
	}
	return lacks
}

// IsRoutine reports whether a tag is on notes as a matter of form, so that
// sharing it says nothing about two of them.
func IsRoutine(tag string) bool {
	return isScope(tag) || tag == "scope" || tag == "type" || tag == journalTag
}

func isScope(tag string) bool { return under(tag, "scope") }

func isFacet(tag string) bool { return strings.Contains(tag, "/") && !isScope(tag) }

func under(tag, parent string) bool { return strings.HasPrefix(tag, parent+"/") }

func (n *Note) addTag(tag string) {
	tag = strings.Trim(tag, "/")
	if tag != "" && len(tag) <= maxName {
		n.Tags = append(n.Tags, Fold(tag))
	}
}

func (n *Note) addLink(target, relation string) {
	target = memory.Printable(strings.TrimSpace(target))
	if target != "" && len(target) <= maxName {
		n.Links = append(n.Links, Link{norm.NFC.String(target), relation})
	}
}
