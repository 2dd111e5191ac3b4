package agent

import (
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"

	"carryover/src/internal/project/textfile"
)

// These bound the work of a hook in a repository that someone else wrote.
const (
	maxInstructionBytes = 256 << 10
	maxInstructionFiles = 500
)

// InstructionFile is a file that a client loads by itself. Text is the part of it that the model is given.
type InstructionFile struct{ Path, Text string }

// InstructionSet gathers a client's instruction files, each once.
type InstructionSet struct {
	Files []InstructionFile
	read  []string
}

// Read returns the start of a file's text, or "" if the file cannot be read or was read before under any name.
func (s *InstructionSet) Read(path string) string {
	if s.Full() {
		return ""
	}
	file, err := openContent(path, true)
	if err != nil {
		return ""
	}
	defer file.Close()
	target, err := filepath.EvalSymlinks(path)
	if err != nil || slices.Contains(s.read, target) {
		return ""
	}
	s.read = append(s.read, target)
	raw, err := io.ReadAll(io.LimitReader(textfile.Reader(file), maxInstructionBytes+1))
	if err != nil {
		return ""
	}
	text, _ := textfile.Decode(raw) // the clients, too, go on past bytes that are not UTF-8
	return FirstBytes(text, maxInstructionBytes)
}

// Full reports whether no more files will be read.
func (s *InstructionSet) Full() bool { return len(s.read) >= maxInstructionFiles }

// Add keeps a file's text, and reports whether there was any.
func (s *InstructionSet) Add(path, text string) bool {
	if strings.TrimSpace(text) == "" {
		return false
	}
	s.Files = append(s.Files, InstructionFile{Path: path, Text: text})
	return true
}

// FirstBytes cuts a text to a size, at the end of a line if it can: half a rule may say something else.
func FirstBytes(text string, size int) string {
	if len(text) <= size {
		return text
	}
	end := strings.LastIndexByte(text[:size+1], '\n')
	if end > 0 {
		return text[:end]
	}
	return strings.ToValidUTF8(text[:size], "")
}

// Holds reports whether a path exists and, once links are followed, is the folder or lies below it.
func Holds(folder, path string) bool {
	if !strings.EqualFold(filepath.VolumeName(path), filepath.VolumeName(folder)) {
		return false // even to look at a network share would sign in to it
	}
	folder, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return false
	}
	path, err = filepath.EvalSymlinks(path)
	if err != nil {
		return false
	}
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// ReadSettings returns the text of a client's settings file, or nothing if there is no such text.
func ReadSettings(path string) []byte {
	const largest = 1 << 20
	text, _ := textfile.Read(path, largest) // most of these files do not exist
	return []byte(text)
}

// maxImports bounds how many paths one file can have a hook look up.
const maxImports = 200

var importPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|\s)@([\w./~-](?:[^\s\\]|\\ )*)`) })

// Imports lists the paths that a Markdown text names as @path, outside code and HTML. They are as written.
func Imports(markdown string) (paths []string) {
	if !strings.Contains(markdown, "@") {
		return nil
	}
	source := []byte(markdown)
	var prose strings.Builder
	writeProse(&prose, parser.New().Parse(source), source)
	for _, match := range importPattern().FindAllStringSubmatch(prose.String(), maxImports) {
		paths = append(paths, match[1])
	}
	return paths
}

// writeProse joins neighbouring pieces of text, since the parser splits a path at an underscore.
func writeProse(prose *strings.Builder, node ast.Node, source []byte) {
	text, isText := node.(*ast.Text)
	if isText {
		prose.WriteString(text.Value.Str(source))
		if text.SoftLineBreak() || text.HardLineBreak() {
			prose.WriteByte('\n')
		}
		return
	}
	prose.WriteByte('\n')
	for child := range node.Children() {
		writeProse(prose, child, source)
	}
	prose.WriteByte('\n')
}
