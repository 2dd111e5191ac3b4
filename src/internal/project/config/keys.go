package config

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Key is one setting: its name in the file, and where its value goes.
type Key struct {
	Name    string
	Meaning string
	value   any // a pointer into Settings
	choices []string
}

// Keys lists every setting, bound to s.
func (s *Settings) Keys() []Key {
	return []Key{
		{
			"mode", "auto learns and recalls, manual stores only what is asked for, read-only only recalls",
			(*string)(&s.Mode), []string{"auto", "manual", "read-only", "off"},
		},
		{"auto_save_commands", "record commands that passed, and fixes", &s.AutoSaveCommands, nil},
		{"auto_save_task_summaries", "record a summary of each session, and its open todos", &s.AutoSaveTaskSummaries, nil},
		{"auto_compress", "turn transcripts into episodes, decisions and constraints", &s.AutoCompress, nil},
		{"auto_import_history", "learn a project's earlier sessions at its first start", &s.AutoImportHistory, nil},
		{"keep_replies", "store prompts and replies whole, so that they outlive the client's transcripts", &s.KeepReplies, nil},
		{"exclude", "projects and path patterns that are never recorded", &s.Exclude, nil},
		{"retention.episode_days", "drop episodes older than this; 0 keeps everything", &s.EpisodeDays, nil},
		{"context.session_chars", "budget at session start", &s.Context.SessionChars, nil},
		{"context.prompt_chars", "budget for each prompt", &s.Context.PromptChars, nil},
		{"summarizer.provider", "who keeps the playbook in the background", &s.Summarizer.Provider,
			[]string{"auto", "claude", "ollama", "openai", "none"}},
		{"summarizer.cli_command", "the Claude Code client to run", &s.Summarizer.CLICommand, nil},
		{"summarizer.model", "the model; sonnet for the Claude Code client", &s.Summarizer.Model, nil},
		{"summarizer.url", "the endpoint, for ollama and openai", &s.Summarizer.URL, nil},
		{"summarizer.api_key_env", "the variable whose API key may be spent, or claude-login", &s.Summarizer.APIKeyEnv, nil},
		{"summarizer.daily_calls", "the most model calls in a day, over all projects", &s.Summarizer.DailyCalls, nil},
		{"summarizer.timeout_seconds", "how long one call may take", &s.Summarizer.TimeoutSec, nil},
		{"embeddings.provider", "who computes vectors for search by meaning", &s.Embeddings.Provider,
			[]string{"none", "builtin", "ollama", "openai"}},
		{"embeddings.model", "the embedding model", &s.Embeddings.Model, nil},
		{"embeddings.url", "the endpoint", &s.Embeddings.URL, nil},
		{"embeddings.api_key_env", "the variable whose API key may be spent", &s.Embeddings.APIKeyEnv, nil},
		{"vault.path", "the Obsidian vault", &s.Vault.Path, nil},
		{"vault.graph_dir", "where graph export writes", &s.Vault.GraphDir, nil},
		{"vault.stale_days", "rebuild the graph when it is older than this", &s.Vault.StaleDays, nil},
		{"vault.journal", "append a journal entry when a session ends", &s.Vault.Journal, nil},
		{"ollama.url", "the Ollama server", &s.Ollama.URL, nil},
		{"ollama.model", "the model that Ollama runs", &s.Ollama.Model, nil},
		{"ollama.num_ctx", "its context size, in tokens", &s.Ollama.NumCtx, nil},
		{"ollama.keep_alive", "how long it stays loaded", &s.Ollama.KeepAlive, nil},
		{"sync", "false keeps a project on this machine", &s.Sync.Enabled, nil},
		{"sync.url", "the folder or postgres:// URL through which your machines share memory", &s.Sync.URL, nil},
		{"sync.key", "the age key, or its file, that encrypts what is synced", &s.Sync.Key, nil},
	}
}

// Key finds a setting by name, in any letter case and with - for _.
func (s *Settings) Key(name string) (Key, error) {
	wanted := keyName(name)
	for _, key := range s.Keys() {
		if key.Name == wanted {
			return key, nil
		}
	}
	return Key{}, fmt.Errorf("unknown setting %q: `carryover config` lists them", name)
}

func keyName(s string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(s)), "-", "_")
}

// Variable is the environment variable that overrides the key.
func (k Key) Variable() string {
	switch k.Name {
	case "summarizer.provider":
		return "CARRYOVER_SUMMARIZER"
	case "vault.path":
		return "CARRYOVER_VAULT"
	}
	return "CARRYOVER_" + strings.ToUpper(strings.ReplaceAll(k.Name, ".", "_"))
}

// Value is the key's current value: a string, bool, int or []string.
func (k Key) Value() any {
	switch v := k.value.(type) {
	case *bool:
		return *v
	case *int:
		return *v
	case *[]string:
		return append([]string{}, *v...)
	}
	return *k.value.(*string)
}

// set reads text into the key. A list grows: no later source can lift an exclude.
func (k Key) set(text string) error {
	list, isList := k.value.(*[]string)
	if isList {
		patterns, err := readPatterns(text)
		*list = append(*list, patterns...)
		return err
	}
	text = strings.TrimSpace(text)
	if len(strings.Fields(text)) == 1 || !strings.ContainsAny(unquote(text), quotes) { // a command can quote its own words
		text = unquote(text)
	}
	switch v := k.value.(type) {
	case *bool:
		on, ok := ParseSwitch(text)
		if !ok {
			return fmt.Errorf("%s must be true or false, not %q", k.Name, text)
		}
		*v = on
	case *int:
		n, err := strconv.Atoi(text)
		if err != nil || n < 0 {
			return fmt.Errorf("%s must be a whole number in digits only, such as 4000, not %q", k.Name, text)
		}
		*v = n
	case *string:
		if k.choices != nil {
			text = strings.NewReplacer("_", "-", " ", "-", "readonly", "read-only").Replace(strings.ToLower(text))
			on, isSwitch := ParseSwitch(text)
			if isSwitch && !on && slices.Contains(k.choices, "none") {
				text = "none"
			}
			if !slices.Contains(k.choices, text) {
				return fmt.Errorf("%s must be one of %s, not %q", k.Name, strings.Join(k.choices, ", "), text)
			}
		}
		*v = text
	}
	return nil
}

// ParseSwitch reads the usual words for true and false, and reports whether s is one.
func ParseSwitch(s string) (on, ok bool) {
	switch strings.ToLower(strings.TrimSpace(s)) {
	case "1", "true", "yes", "on":
		return true, true
	case "0", "false", "no", "off":
		return false, true
	}
	return false, false
}

// Variables lists the environment variables that change what carryover does.
func Variables() []string {
	names := []string{"CLAUDE_CONFIG_DIR", "CARRYOVER_HOME", "CARRYOVER_BIN", "CARRYOVER_PROJECT_NAME", "CARRYOVER_DEBUG",
		"CARRYOVER_SILENT"}
	for _, key := range new(Settings).Keys() {
		names = append(names, key.Variable())
	}
	return names
}
