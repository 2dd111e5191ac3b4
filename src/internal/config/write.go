package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"carryover/src/internal/textfile"
)

// ErrBadValue wraps every reason for which a key or its value is not accepted.
var ErrBadValue = errors.New("not set")

// Set writes one key into the user's settings file, keeping its other keys and
// its comments. A list is replaced by the values given.
func Set(env Env, name string, values []string) error {
	s := defaults()
	key, err := s.Key(name)
	if _, list := key.value.(*[]string); err == nil && !list && len(values) != 1 {
		err = fmt.Errorf("%s takes one value", key.Name)
	}
	for _, value := range values {
		if err == nil {
			err = key.set(value)
		}
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrBadValue, err)
	}
	path := env.SettingsFile()
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	text, err := textfile.Read(path, maxSettingsBytes)
	if err == nil {
		_, err = parseEntries(path, text)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var tree yaml.MapSlice
	comments := yaml.CommentMap{}
	if err := yaml.UnmarshalWithOptions([]byte(text), &tree, yaml.UseOrderedMap(), yaml.CommentToMap(comments)); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	content, err := yaml.MarshalWithOptions(put(tree, key.Name, key.Value()), yaml.WithComment(comments), yaml.IndentSequence(true))
	if err != nil {
		return err
	}
	if len(tree) == 0 && strings.TrimSpace(text) != "" { // nothing but comments
		content = []byte(strings.TrimRight(text, "\n") + "\n" + string(content))
	}
	return textfile.Write(path, content)
}

// put sets a dotted key, whether the file spells it dotted or nested.
func put(tree yaml.MapSlice, name string, value any) yaml.MapSlice {
	find := func(name string) int {
		return slices.IndexFunc(tree, func(item yaml.MapItem) bool { return keyName(fmt.Sprint(item.Key)) == name })
	}
	if i := find(name); i >= 0 {
		tree[i].Value = value
		return tree
	}
	section, rest, nested := strings.Cut(name, ".")
	if !nested {
		return append(tree, yaml.MapItem{Key: name, Value: value})
	}
	var inner yaml.MapSlice
	if i := find(section); i >= 0 {
		inner, _ = tree[i].Value.(yaml.MapSlice)
	}
	return put(tree, section, put(inner, rest, value))
}
