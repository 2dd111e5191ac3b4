// Package gemini is the adapter for Gemini CLI. No other package reads its
// transcripts or its hooks' payloads, or decides anything by its tools' names.
package gemini

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"carryover/src/internal/agent"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/textfile"
)

// CLI is the adapter for Gemini CLI.
type CLI struct{}

// Name is the client's name on the command line.
func (CLI) Name() string { return "gemini" }

// Resume is the command that goes on with a session.
func (CLI) Resume(session string) string { return agent.WithSession("gemini --resume ", session) }

func home(env config.Env) string { return filepath.Join(env.Folder("GEMINI_CLI_HOME", ""), ".gemini") }

// History lists the transcripts of sessions that started in or below the folders.
func (CLI) History(env config.Env, dirs []string) (paths []string) {
	projects, _ := os.ReadDir(filepath.Join(home(env), "tmp")) // a client that never ran has no history
	for _, project := range projects {
		folder := filepath.Join(home(env), "tmp", project.Name())
		hashed := slices.ContainsFunc(dirs, func(dir string) bool { return hashOf(dir) == project.Name() })
		if !hashed && len(agent.StartedIn(dirs, []string{folder}, markedRoot)) == 0 {
			continue
		}
		chats := filepath.Join(folder, "chats")
		entries, _ := os.ReadDir(chats) // there may be none
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) == ".json" {
				paths = append(paths, filepath.Join(chats, entry.Name()))
			}
		}
		paths = append(paths, agent.JSONLIn(chats)...)
	}
	return paths
}

// Writes reports whether a transcript is Gemini CLI's.
func (CLI) Writes(opening agent.Opening) bool {
	return opening.Has("projectHash") || opening.Has("lastUpdated", "messages") || opening.Has("sessionId", "startTime", "messages")
}

// Head says where and when a session began. Only a session's paths may tell where, so it can take the whole file.
func (CLI) Head(path string) (agent.Head, error) {
	opening := agent.OpeningOf(path)
	return agent.Head{Dir: rootOf(path, opening["projectHash"]), At: agent.TimeOf(agent.Stamp(opening["startTime"]), time.Time{})}, nil
}

// Read decodes all the lines, since any may change an earlier message.
func (CLI) Read(t *agent.Transcript, yield func([]agent.Event) bool) error {
	return t.ReadWhole(eventsOf, yield)
}

// Subagents lists the folder that is named after the session.
func (CLI) Subagents(path string) []string {
	session := agent.OpeningOf(path)["sessionId"]
	if !filepath.IsLocal(session) {
		return nil
	}
	return agent.JSONLIn(filepath.Join(filepath.Dir(path), session))
}

// hashOf is how a transcript names its project's folder.
func hashOf(dir string) string {
	sum := sha256.Sum256([]byte(dir))
	return hex.EncodeToString(sum[:])
}

// markedRoot is the project for which the client keeps one of its folders, or "".
func markedRoot(folder string) string {
	content, _ := os.ReadFile(filepath.Join(folder, ".project_root")) // early versions wrote none
	return strings.TrimSpace(string(content))
}

// rootOf finds a transcript's project: by the mark beside it, or among the paths that it or the client's list of projects names.
func rootOf(path, hash string) string {
	chats := filepath.Dir(path)
	if filepath.Base(chats) != "chats" { // a subagent's is one level down
		chats = filepath.Dir(chats)
	}
	root := markedRoot(filepath.Dir(chats))
	for _, file := range []string{filepath.Join(chats, "..", "..", "..", "projects.json"), path} {
		if root == "" && hash != "" {
			root = pathWithHash(file, hash)
		}
	}
	return root
}

func pathWithHash(file, hash string) string {
	content, _ := textfile.Read(file, agent.MaxDocument) // what cannot be read names no path
	text := strings.NewReplacer(`\\`, `\`, `\n`, `"`).Replace(content)
	const longest = 256
	tried := map[string]bool{}
	for value := range strings.SplitSeq(text, `"`) {
		start := strings.Index(value, `:\`) - 1
		if start < 0 {
			start = strings.IndexByte(value, '/')
		}
		if start < 0 {
			continue
		}
		path := value[start:min(len(value), start+longest)] + "/"
		for end, r := range path {
			if unicode.IsLetter(r) || unicode.IsDigit(r) || tried[path[:end]] {
				continue
			}
			tried[path[:end]] = true
			if hashOf(path[:end]) == hash {
				return strings.Clone(path[:end])
			}
		}
	}
	return ""
}
