package gitlog

import (
	"errors"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// WorkTree stands in place of a commit for the files as they are now, without those that git ignores.
const WorkTree = ""

// Files lists the files of a commit.
func (r Repository) Files(commit string) ([]string, error) {
	if commit != WorkTree {
		return r.paths("ls-tree", "-z", "-r", "--name-only", commit)
	}
	deleted, err := r.paths("ls-files", "-z", "--deleted")
	if err != nil {
		return nil, err
	}
	files, err := r.paths("ls-files", "-z", "--cached", "--others", "--exclude-standard")
	return slices.DeleteFunc(files, func(file string) bool { return slices.Contains(deleted, file) }), err
}

func (r Repository) paths(args ...string) ([]string, error) {
	out, err := r.git(args...)
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

// Matches reports whether an extended regular expression matches in a commit's text files, of those that the pathspecs select.
func (r Repository) Matches(commit, pattern string, pathspecs []string) (bool, error) {
	if commit == WorkTree {
		commit = "--untracked"
	}
	_, err := r.git(append([]string{"grep", "-q", "-I", "-E", "-e", pattern, commit, "--"}, pathspecs...)...)
	exit, exited := errors.AsType[*exec.ExitError](err)
	if exited && exit.ExitCode() == 1 {
		return false, nil
	}
	return err == nil, err
}

// CommitAt is the commit at which the checked-out branch stood at a time, or "" if it had none.
func (r Repository) CommitAt(t time.Time) (string, error) {
	out, err := r.git("rev-list", "-1", "--first-parent", "--before="+t.Format(time.RFC3339), "HEAD", "--")
	return strings.TrimSpace(out), err
}
