package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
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
	s.fail(s.loadUser(env, p))
	s.fail(s.loadVariables(env))
	if len(p.Dirs) > 0 {
		s.fail(s.loadRepository(filepath.Join(p.Dirs[0], filepath.FromSlash(RepositoryFile))))
	}
	s.locateVault(env)
	return s
}

func (s *Settings) fail(err error) {
	if s.Broken == nil && !errors.Is(err, fs.ErrNotExist) {
		s.Broken = err
	}
}

func (s *Settings) loadUser(env Env, p Place) error {
	path := env.SettingsFile()
	entries, err := readEntries(path)
	// General entries apply first, wherever the projects stand in the file.
	slices.SortStableFunc(entries, func(a, b entry) int { return min(len(a.project), 1) - min(len(b.project), 1) })
	for _, e := range entries {
		target := s
		if e.project != "" && !p.matches(env, e.project) {
			other := defaults() // checked all the same, so that a slip shows at once
			target = &other
		}
		if bad := target.apply(e, path); err == nil {
			err = bad
		}
	}
	return err
}

func (s *Settings) apply(e entry, path string) error {
	key, err := s.Key(e.key)
	if err == nil {
		err = key.set(e.value)
	}
	if err != nil {
		return fmt.Errorf("%s, line %d: %w", path, e.line, err)
	}
	s.Origins[key.Name] = path
	return nil
}

func (s *Settings) loadVariables(env Env) error {
	var errs []error
	for _, key := range s.Keys() {
		name := key.Variable()
		text := env.first(name)
		if text == "" {
			continue
		}
		values := []string{text}
		if key.Name == "exclude" {
			values = strings.Split(text, ",")
		}
		for _, v := range values {
			if err := key.set(v); err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", name, err))
			}
		}
		s.Origins[key.Name] = name
	}
	if env.on("DISABLE_AUTO_COMPRESSION") {
		s.AutoCompress = false
		s.Origins["auto_compress"] = "DISABLE_AUTO_COMPRESSION"
	}
	return errors.Join(errs...)
}

// loadRepository takes only what narrows the user's settings. Anything else,
// such as a command, URL or path, is ignored: a cloned repository is not trusted.
func (s *Settings) loadRepository(path string) error {
	entries, err := readEntries(path)
	for _, e := range entries {
		asked := defaults()
		if bad := asked.apply(e, path); bad != nil {
			err = errors.Join(err, bad)
		} else if s.restrict(keyName(e.key), &asked) {
			s.Origins[keyName(e.key)] = path
		}
	}
	return err
}

func (s *Settings) restrict(name string, asked *Settings) bool {
	mine, _ := s.Key(name)
	theirs, _ := asked.Key(name)
	switch value := theirs.Value(); {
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
