package peers

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/goccy/go-yaml"
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"

	"carryover/src/internal/agent/claude"
	"carryover/src/internal/memory"
	"carryover/src/internal/project/textfile"
	"carryover/src/internal/secret"
)

const maxNoteBytes = 1 << 20

// isAutoMemory wants the index, or else the place that Claude Code gives the
// folder. A folder that also holds transcripts is for another reader.
func isAutoMemory(dir string) bool {
	entries, _ := os.ReadDir(dir) // an unreadable folder is not recognised
	holds := func(suffix string) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return strings.HasSuffix(strings.ToLower(e.Name()), suffix) })
	}
	return !holds(".jsonl") && (holds("memory.md") || holds(".md") && filepath.Base(dir) == "memory")
}

func readAutoMemory(dir string) (*Source, error) {
	src := newSource("auto-memory")
	home := projectOf(filepath.Dir(dir))
	return src, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.EqualFold(filepath.Ext(name), ".md") {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if !info.Mode().IsRegular() || info.Size() > maxNoteBytes {
			src.Skipped["a link, or larger than 1 MB: "+name]++
			return nil
		}
		text, err := textfile.Read(filepath.Join(dir, name), maxNoteBytes)
		if errors.Is(err, textfile.ErrNotUTF8) {
			src.Skipped["not saved as UTF-8: "+name]++
			return nil
		}
		if err == nil {
			src.addNote(home, name, text, info.ModTime().UTC().Truncate(time.Second))
		}
		return err
	})
}

// noteFacts stand at the top of the frontmatter in older notes, and under
// metadata in newer ones.
type noteFacts struct {
	Type     string `yaml:"type"`
	Session  string `yaml:"originSessionId"`
	Modified string `yaml:"modified"`
}

// addNote reads a note with frontmatter as one memory, and a free-form one as
// a memory for each section.
func (src *Source) addNote(home Project, name, text string, modified time.Time) {
	if secret.IsDump(text) {
		src.Skipped[credentials]++
		return
	}
	text = secret.Redact(text) // before the split, since <private> may span sections
	item := Item{memory.Memory{Kind: memory.Fact, CreatedAt: modified}, home}
	header, body, found := textfile.Frontmatter(strings.TrimSpace(text))
	if !found {
		for _, section := range src.sections(text) {
			item.Text = section
			src.add(item, memory.MaxText, name, memory.OneLine(section))
		}
		return
	}
	var front struct {
		Description string    `yaml:"description"`
		Top         noteFacts `yaml:",inline"`
		Metadata    noteFacts `yaml:"metadata"`
	}
	if yaml.Unmarshal([]byte(header), &front) != nil {
		front.Description = header // models leave colons unquoted, and the words are still worth having
	}
	if strings.EqualFold(cmp.Or(front.Metadata.Type, front.Top.Type), "feedback") {
		item.Kind = memory.Constraint
	}
	at := parseDate(cmp.Or(front.Metadata.Modified, front.Top.Modified))
	if !at.IsZero() {
		item.CreatedAt = at
	}
	item.SessionID = cmp.Or(front.Metadata.Session, front.Top.Session)
	item.Text = lines(front.Description, body)
	src.add(item, memory.MaxText, name)
}

// sections splits Markdown at its headings. It leaves out a heading with
// nothing under it, and the index's lines, which only point to other notes.
func (src *Source) sections(text string) []string {
	var blocks []ast.Node
	for block := range parser.New().Parse([]byte(text)).Children() {
		_, isList := block.(*ast.List)
		if isList {
			blocks = slices.AppendSeq(blocks, block.Children())
		} else {
			blocks = append(blocks, block)
		}
	}
	start := func(i int) int {
		if i == len(blocks) {
			return len(text)
		}
		return strings.LastIndexByte(text[:max(blocks[i].Pos(), 0)], '\n') + 1
	}
	var sections []string
	var heading string
	var body strings.Builder
	flush := func() {
		if strings.TrimSpace(body.String()) != "" {
			sections = append(sections, lines(heading, body.String()))
		}
		body.Reset()
	}
	for i, block := range blocks {
		source := text[start(i):max(start(i), start(i+1))]
		_, isHeading := block.(*ast.Heading)
		if isHeading {
			flush()
			heading = strings.Trim(source, "#=- \n")
		} else if isPointer(block, source) {
			src.Skipped["a line of the index"]++
		} else {
			body.WriteString(source)
		}
	}
	flush()
	return sections
}

// isPointer reports whether a block is a list item that opens with a link to a note.
func isPointer(block ast.Node, source string) bool {
	_, isItem := block.(*ast.ListItem)
	if !isItem || !block.HasChildren() {
		return false
	}
	_, isLink := block.FirstChild().FirstChild().(*ast.Link)
	return isLink && strings.Contains(source, ".md)") && !strings.Contains(source, "://")
}

// projectOf finds the folder that one of Claude Code's project folders stands
// for. Its name is that path with dashes for all punctuation, so it cannot be
// decoded, only matched: against its transcripts, or against the disk.
func projectOf(history string) Project {
	name := filepath.Base(history)
	root := "/"
	if strings.Index(name, "--") == 1 {
		root = name[:1] + `:\`
	} else if !strings.HasPrefix(name, "-") {
		return Project{}
	}
	dir := SessionFolder(history)
	if dir == "" {
		dir = descend(root, name)
	}
	if dir == "" {
		return Project{Name: strings.TrimLeft(name, "-")}
	}
	return Project{Name: dir[strings.LastIndexAny(dir, `/\`)+1:], Dir: dir}
}

// SessionFolder is where the sessions in one of Claude Code's project folders started, or "".
func SessionFolder(history string) string {
	entries, _ := os.ReadDir(history) // a folder that cannot be read has none
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".jsonl" && entry.Type().IsRegular() {
			head, _ := claude.Code{}.Head(filepath.Join(history, entry.Name())) // another may be readable
			if head.Dir != "" {
				return head.Dir
			}
		}
	}
	return ""
}

func descend(dir, name string) string {
	entries, _ := os.ReadDir(dir) // a file or a closed folder leads nowhere
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if claude.Slug(path) == name && entry.IsDir() {
			return path
		}
		if strings.HasPrefix(name, claude.Slug(path)+"-") {
			found := descend(path, name)
			if found != "" {
				return found
			}
		}
	}
	return ""
}
