package install

import (
	"bytes"
	"errors"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"carryover/src/internal/agent"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/datadir"
)

// AddLearnCommand gives the default client its learn command. Only a project's shared settings get one of their own:
// any other names a path on this machine, and the client has no folder of commands that git ignores.
func (s Settings) AddLearnCommand(env config.Env) ([]Change, error) {
	if s.Via == Project {
		return writeLearnFiles(env, filepath.Dir(s.Path), s.Client.LearnFiles("carryover"))
	}
	return writeLearnFiles(env, s.Home, s.Client.LearnFiles(shellWord(program(env))))
}

// shellWord quotes a path only if it needs that, since a model may drop quotes that do nothing.
func shellWord(path string) string {
	if unquote(path) == path {
		return path
	}
	return quote(path)
}

// writeLearnFiles leaves alone a file that the user wrote, or has made their own.
func writeLearnFiles(env config.Env, folder string, files map[string]string) (changes []Change, err error) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		change, failure := rewriteOurs(env, filepath.Join(folder, name), []byte(files[name]))
		changes = append(changes, change)
		err = errors.Join(err, failure)
	}
	return made(changes...), err
}

// removeLearnFiles also removes the folders below the client's own that held nothing else.
func removeLearnFiles(env config.Env, folder string, client agent.Hooked) (changes []Change, err error) {
	for name := range client.LearnFiles("") {
		change, failure := rewriteOurs(env, filepath.Join(folder, name), nil)
		for dir := path.Dir(name); change.Changed && dir != "."; dir = path.Dir(dir) {
			datadir.RemoveIfEmpty(filepath.Join(folder, dir))
		}
		changes = append(changes, change)
		err = errors.Join(err, failure)
	}
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return made(changes...), err
}

func rewriteOurs(env config.Env, file string, content []byte) (Change, error) {
	change, err := Settings{Path: file}.rewrite(env, func(before []byte) ([]byte, error) {
		if before != nil && !bytes.Contains(before, []byte(strings.TrimSpace(agent.InstalledMark))) {
			return before, nil
		}
		return content, nil
	})
	change.OfCommand = true
	return change, err
}
