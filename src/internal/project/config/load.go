package config

import (
	"fmt"
	"path/filepath"
	"strings"
)

// RepositoryFile is where a repository keeps settings, which may only restrict.
const RepositoryFile = ".carryover/config.yaml"

// Load reads the settings for a project: the defaults, then the user's file
// and its section for the project, then variables, then the repository's
// restrictions. Trouble is reported in Settings.Broken, and what could be read
// still applies.
func Load(env Env, p Place) Settings {
	s := defaults()
	s.loadUser(env, p)
	s.loadVariables(env)
	if len(p.Dirs) > 0 {
		s.loadRepository(filepath.Join(p.Dirs[0], filepath.FromSlash(RepositoryFile)))
	}
	s.locateVault(env)
	return s
}

// fail keeps the first error.
func (s *Settings) fail(err error) {
	if s.Broken == nil {
		s.Broken = err
	}
}

func (s *Settings) loadUser(env Env, p Place) {
	path := env.SettingsFile()
	entries, err := readEntries(path)
	s.fail(err)
	// General entries apply first, wherever the projects stand in the file.
	for _, e := range entries {
		if e.project == "" {
			s.fail(s.apply(e, path))
		}
	}
	for _, e := range entries {
		switch {
		case e.project == "":
		case strings.HasPrefix(keyName(e.key), "sync."):
			s.fail(fmt.Errorf("%s, line %d: %s is for the whole machine; a project can only have `sync: false`", path, e.line, e.key))
		case p.matches(env, e.project):
			s.fail(s.apply(e, path))
		default:
			other := defaults() // checked all the same, so that a slip shows at once
			s.fail(other.apply(e, path))
		}
	}
}

func (s *Settings) apply(e entry, path string) error {
	key, err := s.Key(e.key)
	switch {
	case err != nil:
	case e.isOnePattern():
		err = s.addPattern(e.value)
	default:
		err = key.set(e.value)
	}
	if err != nil {
		return fmt.Errorf("%s, line %d: %w", path, e.line, err)
	}
	s.Origins[key.Name] = path
	return nil
}

// isOnePattern reports whether the user marked off one exclude entry, whose
// commas and dashes then belong to its name. After a slash or a pattern they cannot.
func (e entry) isOnePattern() bool {
	if keyName(e.key) != "exclude" || !e.listed || !e.quoted || e.value == "" || e.value != unquote(e.value) {
		return false
	}
	pieces := splitList(e.value)
	return len(pieces) < 2 || !strings.HasSuffix(pieces[0], "/") && !strings.Contains(pieces[0], "*")
}

func (s *Settings) addPattern(text string) error {
	pattern, err := cleanPattern(strings.TrimRight(text, separators))
	if err != nil {
		return err
	}
	s.Exclude = append(s.Exclude, pattern)
	return nil
}

func (s *Settings) loadVariables(env Env) {
	for _, key := range s.Keys() {
		name := key.Variable()
		text := env.first(name)
		if text == "" {
			continue
		}
		if err := key.set(text); err != nil {
			s.fail(fmt.Errorf("%s: %w", name, err))
		}
		s.Origins[key.Name] = name
	}
	if env.on("DISABLE_AUTO_COMPRESSION") {
		s.AutoCompress = false
		s.Origins["auto_compress"] = "DISABLE_AUTO_COMPRESSION"
	}
}

// loadRepository takes only what narrows the user's settings. Anything else,
// such as a command, URL or path, is ignored: a cloned repository is not trusted.
func (s *Settings) loadRepository(path string) {
	entries, err := readEntries(path)
	s.fail(err)
	for _, e := range entries {
		asked := defaults()
		if err := asked.apply(e, path); err != nil {
			s.fail(err)
			continue
		}
		if s.restrict(keyName(e.key), &asked) {
			s.Origins[keyName(e.key)] = path
		}
	}
}

// restrict takes over one known key of asked, if that narrows the settings.
func (s *Settings) restrict(name string, asked *Settings) bool {
	mine, _ := s.Key(name)
	theirs, _ := asked.Key(name)
	value := theirs.Value()
	switch {
	case name == "mode":
		s.Mode = s.Mode.stricter(asked.Mode)
		return s.Mode == asked.Mode
	case name == "exclude":
		s.Exclude = append(s.Exclude, asked.Exclude...)
		return true
	case value == false:
		return mine.set("false") == nil
	case value == "none" && mine.choices != nil:
		return mine.set("none") == nil
	}
	return false
}
