package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Mode says how much carryover does unasked.
type Mode string

// The modes, from the freest to the most restricted.
const (
	Auto     Mode = "auto"
	Manual   Mode = "manual"
	ReadOnly Mode = "read-only"
	Off      Mode = "off"
)

var modes = []Mode{Auto, Manual, ReadOnly, Off}

// Learns reports whether hooks record on their own.
func (m Mode) Learns() bool { return m == Auto }

// Saves reports whether a memory that is asked for may be stored.
func (m Mode) Saves() bool { return m == Auto || m == Manual }

// Recalls reports whether memories are handed to the model.
func (m Mode) Recalls() bool { return m != Off }

func (m Mode) stricter(other Mode) Mode {
	return modes[max(slices.Index(modes, m), slices.Index(modes, other))]
}

// Settings are the values in force for one project. keys.go describes each.
type Settings struct {
	Mode                  Mode
	AutoSaveCommands      bool
	AutoSaveTaskSummaries bool
	AutoCompress          bool
	AutoImportHistory     bool
	KeepReplies           bool
	Exclude               []string
	EpisodeDays           int
	Context               Budgets
	Summarizer            Summarizer
	Embeddings            Embeddings
	Vault                 Vault
	Ollama                Ollama
	Sync                  Sync

	// Broken is why a settings file could not be read. Nothing is recorded
	// while it is set, since the file may hold an exclude.
	Broken error
	// Origins says, for each key not at its default, what set it.
	Origins map[string]string
}

// Budgets cap what is injected, in characters.
type Budgets struct{ SessionChars, PromptChars int }

// Summarizer chooses the model that reads sessions.
type Summarizer struct {
	Provider   string // auto, claude, ollama, openai or none
	CLICommand string
	Model      string
	URL        string
	APIKeyEnv  string // the variable whose key may be spent; none is without it
	DailyCalls int
	TimeoutSec int
}

// Embeddings chooses the model behind semantic search.
type Embeddings struct {
	Provider  string // none, ollama or openai
	Model     string
	URL       string
	APIKeyEnv string
}

// On reports whether semantic search is configured.
func (e Embeddings) On() bool { return e.Provider != "none" }

// Vault locates the user's notes. Path is absolute, or empty without a vault.
type Vault struct {
	Path      string
	GraphDir  string
	StaleDays int
	Journal   bool
}

// Ollama holds what Ollama's native API needs.
type Ollama struct {
	URL       string
	Model     string
	NumCtx    int
	KeepAlive string
}

func defaults() Settings {
	return Settings{
		Mode:                  Auto,
		AutoSaveCommands:      true,
		AutoSaveTaskSummaries: true,
		AutoCompress:          true,
		AutoImportHistory:     true,
		Context:               Budgets{SessionChars: 4000, PromptChars: 1600},
		Summarizer:            Summarizer{Provider: "auto", CLICommand: "claude", DailyCalls: 40, TimeoutSec: 300},
		Embeddings:            Embeddings{Provider: "none"},
		Vault:                 Vault{StaleDays: 7, Journal: true},
		Ollama:                Ollama{URL: "http://127.0.0.1:11434", Model: "qwen2.5-coder:7b", NumCtx: 8192, KeepAlive: "5m"},
		Sync:                  Sync{Enabled: true},
		Origins:               map[string]string{},
	}
}

func (s *Settings) locateVault(env Env) {
	v := &s.Vault
	if v.Path == "" {
		usual := filepath.Join(env.Home, "Documents", "SecondBrain")
		info, err := os.Stat(usual)
		if err != nil || !info.IsDir() {
			return
		}
		v.Path = usual
	}
	v.Path = env.Abs(v.Path)
}

// ExportDir is where graph export writes for the vault at path. A relative
// graph_dir is taken from the vault.
func (v Vault) ExportDir(env Env, path string) string {
	switch {
	case v.GraphDir == "":
		return filepath.Join(path, "graphify-out")
	case anchored(v.GraphDir):
		return env.Abs(v.GraphDir)
	}
	return filepath.Join(path, v.GraphDir)
}

// Sync says where memory is exchanged with other machines.
type Sync struct {
	// Enabled is false for a project that stays on this machine.
	Enabled bool
	URL     string
	Key     string
}

// Secret reports whether the key's value may hold a secret of no known shape. Such a value is never queued.
func (k Key) Secret() bool { return k.Name == "sync.url" || k.Name == "sync.key" }

// Shown is the key's value as it may be printed.
func (k Key) Shown() any {
	switch {
	case !k.Secret() || k.Value() == "":
		return k.Value()
	case k.Name == "sync.url":
		return WithoutPassword(*k.value.(*string))
	}
	return "[redacted]"
}

// WithoutPassword is a URL without its password and its parameters, which can hold one too.
// It does not parse the URL, because a password with a slash in it is what makes parsing fail.
func WithoutPassword(url string) string {
	before, _, _ := strings.Cut(url, "password=")
	scheme, rest, isURL := strings.Cut(before, "://")
	if !isURL {
		return before
	}
	at := strings.LastIndexByte(rest, '@')
	user, _, _ := strings.Cut(rest[:max(at, 0)], ":")
	address, _, _ := strings.Cut(rest[max(at, 0):], "?")
	return scheme + "://" + user + address
}
