package claude

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	commonmark "github.com/yuin/goldmark/v2/parser"

	"carryover/src/internal/agent"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/textfile"
)

// The client's limits.
const (
	maxImportHops  = 4
	maxMemoryLines = 200
	maxMemoryBytes = 25_000
)

// importable are the commonest of the extensions that the client takes for text.
var importable = []string{"", ".md", ".txt", ".text", ".rst", ".adoc", ".org", ".json", ".yaml", ".yml", ".toml", ".sh"}

// scope says whose a file is. The project's files may reach outside the checkout only if the user approves.
type scope int

const (
	ofUser scope = iota
	ofProject
)

type loader struct {
	agent.InstructionSet
	env      config.Env
	checkout string
	settings settings
	// listed holds the rules folders that were walked, since links can form a loop.
	listed []string
}

// Instructions reads the user's and the project's instructions, and the index of the client's own memory.
func (Code) Instructions(env config.Env, checkout, main string) []agent.InstructionFile {
	disabled, _ := config.ParseSwitch(env.Getenv("CLAUDE_CODE_DISABLE_CLAUDE_MDS"))
	if disabled {
		return nil
	}
	l := &loader{env: env, checkout: checkout, settings: readSettings(env, checkout)}
	if l.settings.choice != managedOnly {
		l.load(filepath.Join(env.ClaudeDir(), "CLAUDE.md"), ofUser, 0)
		l.loadRules(filepath.Join(env.ClaudeDir(), "rules"), ofUser)
		l.loadProject(main)
	}
	l.loadMemory(main)
	return l.Files
}

func (l *loader) loadProject(main string) {
	folders := foldersDownTo(l.checkout)
	choice := l.settings.choice
	withAgents := choice == claudeAndAgents || choice == claudeOrAgents && !slices.ContainsFunc(folders, l.hasClaudeFile)
	for _, folder := range folders {
		// A worktree inside the first checkout has its own copy of what is checked in there.
		copied := main != l.checkout && len(folder) < len(l.checkout) && agent.Holds(main, folder)
		if !copied {
			l.load(filepath.Join(folder, "CLAUDE.md"), ofProject, 0)
			l.load(filepath.Join(folder, ".claude", "CLAUDE.md"), ofProject, 0)
			l.loadRules(filepath.Join(folder, ".claude", "rules"), ofProject)
		}
		if !copied && withAgents {
			l.load(filepath.Join(folder, "AGENTS.md"), ofProject, 0)
			l.load(filepath.Join(folder, ".claude", "AGENTS.md"), ofProject, 0)
		}
		l.load(filepath.Join(folder, "CLAUDE.local.md"), ofProject, 0)
	}
}

// foldersDownTo lists a folder and those above it, outermost first. The client does not look in the root.
func foldersDownTo(folder string) (folders []string) {
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		folders = append(folders, folder)
	}
	slices.Reverse(folders)
	return folders
}

// hasClaudeFile reports whether a folder holds a file that keeps AGENTS.md from loading. The user's own CLAUDE.md does not.
func (l *loader) hasClaudeFile(folder string) bool {
	return slices.ContainsFunc([]string{"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"}, func(name string) bool {
		path := filepath.Join(folder, name)
		_, err := os.Stat(path)
		return err == nil && filepath.Dir(path) != l.env.ClaudeDir()
	})
}

func (l *loader) loadRules(folder string, owner scope) {
	target, err := filepath.EvalSymlinks(folder)
	if err != nil || l.Full() || slices.Contains(l.listed, target) || target != folder && !l.mayReach(target, owner) {
		return
	}
	l.listed = append(l.listed, target)
	entries, _ := os.ReadDir(folder) // what cannot be listed here, the client cannot list either
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		isLink := entry.Type()&os.ModeSymlink != 0
		if isLink && !l.mayReach(path, owner) {
			continue
		}
		info, err := os.Stat(path)
		if err == nil && info.IsDir() {
			l.loadRules(path, owner)
		} else if filepath.Ext(path) == ".md" {
			l.load(path, owner, 0)
		}
	}
}

func (l *loader) mayReach(path string, owner scope) bool {
	return owner == ofUser || agent.Holds(l.checkout, path)
}

// load adds a file and what it imports. hops is how many imports led to it.
func (l *loader) load(path string, owner scope, hops int) {
	if l.settings.excluded(path) {
		return
	}
	header, body, _ := textfile.Frontmatter(l.Read(path))
	if namesPaths(header) {
		return
	}
	body = withoutComments(body)
	if !l.Add(path, body) || hops == maxImportHops {
		return
	}
	for _, written := range agent.Imports(body) {
		imported := l.resolve(written, path)
		if slices.Contains(importable, strings.ToLower(filepath.Ext(imported))) && l.mayReach(imported, owner) {
			l.load(imported, owner, hops+1)
		}
	}
}

// resolve finds the file that an import names. It is relative to where the importing file really is.
func (l *loader) resolve(written, importer string) string {
	written, _, _ = strings.Cut(written, "#")
	from := l.env
	target, err := filepath.EvalSymlinks(importer)
	if err != nil {
		target = importer
	}
	from.Dir = filepath.Dir(target)
	return from.Abs(strings.ReplaceAll(written, `\ `, " "))
}

// namesPaths reports whether frontmatter limits its file to certain paths. It is not parsed
// as YAML, since the client also takes globs that YAML does not, such as an unquoted *.go.
func namesPaths(header string) bool {
	for line := range strings.Lines(header) {
		key, _, found := strings.Cut(line, ":")
		if found && strings.Trim(key, `"' `) == "paths" {
			return true
		}
	}
	return false
}

var commentPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)<!--.*?-->`) })

// withoutComments drops the HTML comments that open a block. The client keeps those in a paragraph, a list or code.
func withoutComments(markdown string) string {
	if !strings.Contains(markdown, "<!--") {
		return markdown
	}
	var out strings.Builder
	kept := 0
	for block := range commonmark.New().Parse([]byte(markdown)).Children() {
		html, isHTML := block.(*ast.HTMLBlock)
		if !isHTML || html.HTMLBlockKind != ast.HTMLBlockKind2 {
			continue
		}
		lines := html.Value.Segments()
		start, end := lines[0].Start, lines[len(lines)-1].Stop
		out.WriteString(markdown[kept:start])
		out.WriteString(commentPattern().ReplaceAllString(markdown[start:end], ""))
		kept = end
	}
	return out.String() + markdown[kept:]
}

func (l *loader) loadMemory(main string) {
	if l.settings.memoryOff {
		return
	}
	path := l.settings.memoryIndex(l.env, main)
	_, body, _ := textfile.Frontmatter(l.Read(path))
	lines := strings.Split(strings.TrimSpace(withoutComments(body)), "\n")
	start := strings.Join(lines[:min(len(lines), maxMemoryLines)], "\n")
	l.Add(path, agent.FirstBytes(start, maxMemoryBytes))
}

// memoryIndex is the file of the client's own memory that it loads.
func (s settings) memoryIndex(env config.Env, main string) string {
	folder := filepath.Join(HistoryDir(env), Slug(main), "memory")
	if filepath.IsAbs(s.memoryDir) || strings.HasPrefix(s.memoryDir, "~/") {
		folder = env.Abs(s.memoryDir)
	}
	return filepath.Join(folder, "MEMORY.md")
}
