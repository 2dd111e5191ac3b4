//go:build unix

package tests

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"carryover/src/internal/agent"
	"carryover/src/internal/agent/claude"
	"carryover/src/internal/agent/codex"
	"carryover/src/internal/agent/gemini"
	"carryover/src/internal/project/config"
)

// layout is a home folder with a checkout in it. In its files, each word that
// begins with YES reaches the model, and none that begins with NOT does.
type layout struct {
	name   string
	client agent.Hooked
	// files are by their path in the home folder. A text that begins with -> is a link.
	files     map[string]string
	variables []string
	// worktree, if set, is where the session runs. The first checkout is always code/app.
	worktree string
}

func layouts() []layout {
	type files = map[string]string
	const memory = ".claude/projects/SLUG/memory/MEMORY.md"
	choose := func(choice string) string {
		return `{"pluginConfigs":{"cc-plugin-agents-md@builtin":{"options":{"instructionFiles":"` + choice + `"}}}}`
	}
	return []layout{
		{name: "every place", client: claude.Code{}, files: files{
			".claude/CLAUDE.md": "YESuser @~/mine.md", "mine.md": "YESmine", ".claude/rules/a/b.md": "YESuserrule",
			"code/CLAUDE.md": "YESabove @beside.md", "code/beside.md": "NOTbeside", "code/.claude/rules/r.md": "YESruleabove",
			"code/app/CLAUDE.md": "\ufeffYESproject\r\n", "code/app/.claude/CLAUDE.md": "YESdot", "code/app/CLAUDE.local.md": "YESlocal",
			"code/app/AGENTS.md": "NOTagents", "code/app/sub/CLAUDE.md": "NOTbelow",
			"code/app/.claude/rules/deep/er/r.md": "---\ndescription: NOTheader\n---\nYESnested",
			"code/app/.claude/rules/go.md":        "---\r\npaths:\r\n  - \"**/*.go\"\r\n---\r\nNOTscoped",
			"code/app/.claude/rules/notes.txt":    "NOTtxt",
			"code/app/.claude/rules/loop":         "->.",
			"code/app/.claude/rules/out.md":       "->../../../out.md", "code/out.md": "NOTlinkedout",
			memory: "YESfirst\n" + strings.Repeat("-\n", 198) + "YESlast\nNOTcut",
		}},
		{name: "imports and comments", client: claude.Code{}, files: files{
			"code/app/CLAUDE.md": "See @docs/my_own_file.md#top and `@span.md`, me@mail.md\n@two\\ words.md\n\n```\n@code.md\n<!-- YESincode -->\n```\n\n" +
				"<!--\nNOTcomment @comment.md\n-->\n\n<!-- NOTshort --> YESafter\n\nText <!-- YESinline -->\n\n- @1.md\n- @~/secret.md @logo.png",
			"code/app/docs/my_own_file.md": "YESimport @near.md @../CLAUDE.md", "code/app/docs/near.md": "YESnear", "code/app/two words.md": "YESspace",
			"code/app/span.md": "NOTspan", "code/app/mail.md": "NOTmail", "code/app/code.md": "NOTcode", "code/app/comment.md": "NOThidden",
			"secret.md": "NOToutside", "code/app/logo.png": "NOTimage",
			"code/app/1.md": "@2.md", "code/app/2.md": "@3.md", "code/app/3.md": "@4.md", "code/app/4.md": "YESfour @5.md", "code/app/5.md": "NOTfive",
			memory: "<!-- NOTnote -->\nYESstart\n" + strings.Repeat(strings.Repeat("x", 999)+"\n", 24) + "YESfits\n" + strings.Repeat("x", 999) + "\nNOTlarge",
		}},
		{name: "AGENTS.md alone, and memory moved", client: claude.Code{}, files: files{
			".claude/CLAUDE.md": "YESuser", "code/AGENTS.md": "YESabove", "code/app/AGENTS.md": "YESagents @more.md", "code/app/more.md": "YESmore",
			"code/app/.claude/AGENTS.md": "YESdot", "code/app/AGENTS.override.md": "NOToverride", "code/app/.claude/rules/r.md": "YESrule",
			".claude/settings.json": `{"autoMemoryDirectory":"~/moved"}`, "moved/MEMORY.md": "YESmoved", memory: "NOTusual",
		}},
		{name: "CLAUDE.md above, and memory off", client: claude.Code{}, files: files{
			"code/CLAUDE.md": "YESabove", "code/app/AGENTS.md": "NOTagents", memory: "NOTmemory",
			".claude/settings.json": `{"autoMemoryEnabled":true}`, "code/app/.claude/settings.json": `{"autoMemoryEnabled":false}`,
		}},
		{name: "a local file, and memory off by variable", client: claude.Code{}, variables: []string{"CLAUDE_CODE_DISABLE_AUTO_MEMORY=1"}, files: files{
			"code/app/CLAUDE.local.md": "YESlocal", "code/app/AGENTS.md": "NOTagents", memory: "NOTmemory",
		}},
		{name: "both kinds, and excludes", client: claude.Code{}, files: files{
			".claude/settings.json": choose("claude-md-and-agents-md"), "code/app/CLAUDE.md": "YESclaude", "code/app/AGENTS.md": "YESagents",
			"code/app/.claude/settings.local.json": `{"claudeMdExcludes":["**/code/CLAUDE.md"],"autoMemoryDirectory":"~/moved"}`,
			"code/CLAUDE.md":                       "NOTexcluded", "moved/MEMORY.md": "YESmoved", memory: "NOTusual",
		}},
		{name: "managed only", client: claude.Code{}, files: files{
			".claude/settings.json": choose("managed-only"), ".claude/CLAUDE.md": "NOTuser", "code/app/CLAUDE.md": "NOTproject", memory: "YESmemory",
		}},
		{name: "all off", client: claude.Code{}, variables: []string{"CLAUDE_CODE_DISABLE_CLAUDE_MDS=1"}, files: files{
			"code/app/CLAUDE.md": "NOTproject", memory: "NOTmemory",
		}},
		{name: "a worktree", client: claude.Code{}, worktree: "code/app/.claude/worktrees/w", files: files{
			"code/app/CLAUDE.md": "NOTfirst", "code/app/CLAUDE.local.md": "YESlocal", "code/CLAUDE.md": "YESabove", memory: "YESshared",
			"code/app/.claude/worktrees/w/CLAUDE.md": "->AGENTS.md", "code/app/.claude/worktrees/w/AGENTS.md": "YESlinked",
		}},
		{name: "overrides", client: codex.CLI{}, files: files{
			".codex/AGENTS.override.md": "YESuser", ".codex/AGENTS.md": "NOTuser", "code/AGENTS.md": "NOTabove", "code/app/more.md": "NOTimport",
			"code/app/AGENTS.override.md": "YESproject @more.md\n\n<!-- YEScomment -->\n" + strings.Repeat("-\n", 16<<10) + "NOTcut", "code/app/AGENTS.md": "NOTproject",
		}},
		{name: "empty overrides", client: codex.CLI{}, files: files{
			".codex/AGENTS.override.md": "\n", ".codex/AGENTS.md": "YESuser", "code/app/AGENTS.override.md": "", "code/app/AGENTS.md": "NOTproject",
		}},
		{name: "another name", client: codex.CLI{}, files: files{
			".codex/config.toml": "project_doc_fallback_filenames = ['CLAUDE.md']\nproject_doc_max_bytes = 12\n", "code/app/CLAUDE.md": "YESfallback\nNOTcut",
		}},
		{name: "untrusted", client: codex.CLI{}, files: files{
			".codex/config.toml": "projects.'CHECKOUT'.trust_level = 'untrusted'\n", ".codex/AGENTS.md": "YESuser", "code/app/AGENTS.md": "NOTproject",
		}},
		{name: "every place", client: gemini.CLI{}, files: files{
			".gemini/GEMINI.md": "YESuser @mine.md", ".gemini/mine.md": "YESmine", "code/GEMINI.md": "NOTabove", "code/app/AGENTS.md": "NOTagents",
			"code/app/GEMINI.md": "YESproject @./1.md `@span.md` @../out.md\n\n<!-- YEScomment -->", "code/app/span.md": "NOTspan", "code/out.md": "NOToutside",
			"code/app/1.md": "@./2.md", "code/app/2.md": "@./3.md", "code/app/3.md": "@./4.md", "code/app/4.md": "@./5.md @2x.md",
			"code/app/5.md": "YESfive @./6.md", "code/app/6.md": "NOTsix", "code/app/2x.md": "NOTdigit", "code/app/sub/GEMINI.md": "NOTbelow",
			".gemini/projects.json": `{"projects":{"CHECKOUT":"app"}}`, ".gemini/tmp/app/memory/MEMORY.md": "YESmemory",
		}},
		{name: "other names", client: gemini.CLI{}, files: files{
			"code/app/.gemini/settings.json": `{"context":{"fileName":["AGENTS.md"]}} // a comment`,
			"code/app/AGENTS.md":             "YESagents", "code/app/GEMINI.md": "YESgemini", ".gemini/AGENTS.md": "YESuser",
		}},
	}
}

func (l layout) folders(home string) (checkout, main string) {
	main = filepath.Join(home, "code/app")
	if l.worktree != "" {
		return filepath.Join(home, l.worktree), main
	}
	return main, main
}

// write puts each text before what the file already holds.
func (l layout) write(t *testing.T, home string) {
	checkout, main := l.folders(home)
	fill := strings.NewReplacer("SLUG", claude.Slug(main), "CHECKOUT", checkout)
	for name, text := range l.files {
		path := filepath.Join(home, fill.Replace(name))
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		if target, isLink := strings.CutPrefix(text, "->"); isLink {
			must(t, os.Symlink(target, path))
			continue
		}
		old, _ := os.ReadFile(path) // most files are new
		putFile(t, path, fill.Replace(text)+string(old))
	}
}

func (l layout) instructions(home string) (text string) {
	getenv := func(name string) string {
		for _, pair := range l.variables {
			if value, found := strings.CutPrefix(pair, name+"="); found {
				return value
			}
		}
		return ""
	}
	checkout, main := l.folders(home)
	for _, file := range l.client.Instructions(config.Env{Home: home, Getenv: getenv}, checkout, main) {
		text += file.Text + "\n"
	}
	return text
}

// check wants every YES word of the layout in text, once, and no NOT word.
func (l layout) check(t *testing.T, text string) {
	t.Helper()
	var want []string
	for _, content := range l.files {
		want = append(want, regexp.MustCompile(`YES[a-z]+`).FindAllString(content, -1)...)
	}
	got := regexp.MustCompile(`(YES|NOT)[a-z]+`).FindAllString(text, -1)
	slices.Sort(want)
	slices.Sort(got)
	if !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestInstructionsOfEachClient(t *testing.T) {
	t.Parallel()
	for _, l := range layouts() {
		t.Run(l.client.Name()+"/"+l.name, func(t *testing.T) {
			home := t.TempDir()
			l.write(t, home)
			l.check(t, l.instructions(home))
		})
	}
}

func TestInstructionsAreBounded(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	l := layout{client: claude.Code{}, files: map[string]string{
		"code/app/CLAUDE.md":       "YESstart @pipe.md\n" + strings.Repeat("- a long list, @nowhere <!-- x -->\n", 30_000) + "NOTend",
		"code/app/CLAUDE.local.md": "\xff\xfeY\x00E\x00S\x00w\x00",
	}}
	l.write(t, home)
	must(t, syscall.Mkfifo(filepath.Join(home, "code/app/pipe.md"), 0o600))
	start := time.Now()
	text := l.instructions(home)
	if len(text) > 257<<10 || time.Since(start) > 5*time.Second {
		t.Errorf("%d bytes in %s", len(text), time.Since(start))
	}
	wantText(t, "the instructions", text, "YESstart", "YESw")
}
