package sync

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"carryover/src/internal/project/config"
	"carryover/src/internal/project/textfile"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/sync/batch"
	"carryover/src/internal/sync/remote"
)

// open reaches the remote that sync.url names.
func (r *run) open() (remote.Remote, error) {
	url := r.settings.Sync.URL
	if remote.IsPostgres(url) {
		return remote.OpenPostgres(url, !r.DryRun)
	}
	path := strings.TrimPrefix(url, "file://")
	// A relative path would name another folder in each project.
	if !filepath.IsAbs(path) && !strings.HasPrefix(path, "~/") && !strings.HasPrefix(path, `~\`) {
		return nil, fmt.Errorf("sync.url is %q: set it to a folder's full path, or to a postgres:// URL", r.result.Remote)
	}
	folder := remote.Folder(r.env.Abs(path))
	// A volume that is not mounted leaves an empty folder behind, so it is carryover's own that has to be there.
	own := folder.Locate("", "")
	_, err := os.Stat(own)
	if errors.Is(err, fs.ErrNotExist) && !r.state.LastSync.IsZero() {
		return nil, fmt.Errorf("%s has gone: mount it, or make the folder anew to have it filled again", own)
	}
	return folder, nil
}

// maxKeyFile is far more than a key and its comments take.
const maxKeyFile = 64 << 10

// readKey reads sync.key, which is a key or the path of a file with one. No error quotes it, since it may be a mistyped secret.
func readKey(env config.Env, setting string) (batch.Key, error) {
	const advice = "Set it to the key that your other machines have, or to its file's full path; `carryover sync --new-key` makes a " +
		"first one"
	if setting == "" {
		return batch.Key{}, nil
	}
	text := setting
	if !strings.Contains(setting, batch.KeyPrefix) {
		var err error
		text, err = textfile.Read(env.Abs(setting), maxKeyFile)
		if err != nil {
			return batch.Key{}, errors.New("sync.key is neither an age key nor a file that can be read. " + advice)
		}
	}
	key, err := batch.ParseKey(text)
	if err != nil {
		return batch.Key{}, fmt.Errorf("sync.key cannot be used: %w. %s", err, advice)
	}
	return key, nil
}

// StaysHome says why a project is not synced, or "". Settings can go by folder, so one folder that says no is enough.
func StaysHome(w *workspace.Workspace) string {
	for _, place := range w.Places() {
		settings := config.Load(w.Env, place)
		why := homeBySettings(settings)
		if why != "" {
			return why
		}
		if settings.Excludes(w.Env, place) {
			return "the exclude setting covers it"
		}
	}
	folders := w.Registry.Folders(w.Project)
	present := func(dir string) bool { return workspace.FileSize(dir) >= 0 }
	if len(folders) > 0 && !slices.ContainsFunc(folders, present) && !Begun(w) {
		return "its folder has gone, and with it any settings of its own"
	}
	return ""
}

func homeBySettings(s config.Settings) string {
	switch {
	case s.Broken != nil:
		return "its settings cannot be read: " + s.Broken.Error()
	case !s.Sync.Enabled:
		return "sync is false, as set by " + s.Origins["sync"]
	case !s.Mode.Saves():
		return fmt.Sprintf("mode is %s, as set by %s", s.Mode, s.Origins["mode"])
	}
	return ""
}
