package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/goccy/go-yaml"

	"carryover/src/internal/project/textfile"
)

// ErrBadValue wraps every reason for which a key or its value is not accepted.
var ErrBadValue = errors.New("not set")

// Set writes one key into the user's settings file, keeping its other keys and
// its comments. A list is replaced by the values given.
func Set(env Env, name string, values []string) error {
	key, err := keyWithValue(name, values)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrBadValue, err)
	}
	path := env.SettingsFile()
	target, err := filepath.EvalSymlinks(path)
	if err == nil {
		path = target
	}
	text, err := readText(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = checkMisnamed(path)
	}
	if err != nil {
		return err
	}
	if _, err := parseEntries(path, text); err != nil {
		return err
	}
	content, err := withKey(text, key)
	if err != nil {
		return fmt.Errorf("rewrite %s: %w", path, err)
	}
	return textfile.Write(path, content)
}

func keyWithValue(name string, values []string) (Key, error) {
	s := defaults()
	key, err := s.Key(name)
	if err != nil {
		return Key{}, err
	}
	_, isList := key.value.(*[]string)
	if !isList && len(values) != 1 {
		return Key{}, fmt.Errorf("%s takes one value", key.Name)
	}
	// Together, because a shell cuts [a/, b/] into two words.
	return key, key.set(strings.Join(values, "\n"))
}

// withKey is a settings file's text with one key set.
func withKey(text string, key Key) ([]byte, error) {
	var tree yaml.MapSlice
	comments := yaml.CommentMap{}
	if err := yaml.UnmarshalWithOptions([]byte(text), &tree, yaml.UseOrderedMap(), yaml.CommentToMap(comments)); err != nil {
		return nil, err
	}
	content, err := yaml.MarshalWithOptions(put(tree, key.Name, key.Value()), yaml.WithComment(comments), yaml.IndentSequence(true))
	if err != nil {
		return nil, err
	}
	if len(tree) == 0 && strings.TrimSpace(text) != "" { // nothing but comments
		content = []byte(strings.TrimRight(text, "\n") + "\n" + string(content))
	}
	return content, nil
}

// put sets a dotted key, whether the file spells it dotted or nested.
func put(tree yaml.MapSlice, name string, value any) yaml.MapSlice {
	for i, item := range tree {
		if keyName(fmt.Sprint(item.Key)) == name {
			tree[i].Value = value
			// sync is both a key and a section, whose keys then have to be spelled dotted.
			inner, _ := item.Value.(yaml.MapSlice)
			for _, key := range inner {
				tree = append(tree, yaml.MapItem{Key: fmt.Sprint(name, ".", key.Key), Value: key.Value})
			}
			return tree
		}
	}
	section, rest, nested := strings.Cut(name, ".")
	if !nested {
		return append(tree, yaml.MapItem{Key: name, Value: value})
	}
	for i, item := range tree {
		if keyName(fmt.Sprint(item.Key)) != section {
			continue
		}
		inner, isSection := item.Value.(yaml.MapSlice)
		if !isSection && item.Value != nil {
			return append(tree, yaml.MapItem{Key: name, Value: value})
		}
		tree[i].Value = put(inner, rest, value)
		return tree
	}
	return append(tree, yaml.MapItem{Key: section, Value: put(nil, rest, value)})
}
