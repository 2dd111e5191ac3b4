// Package gitlog asks git which commits made a file, and what a commit holds. It runs git, so it is never for a hook.
package gitlog

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

const patience = 20 * time.Second

// Commit is a commit that some of a file's lines come from.
type Commit struct {
	Hash    string    `json:"hash"`
	At      time.Time `json:"at"`
	Subject string    `json:"subject"`
	Body    string    `json:"body"`
	// Lines counts the lines that it last changed, of those asked about.
	Lines int `json:"lines"`
}

// Repository is a checkout in which git is run.
type Repository struct {
	Dir string
	// Environ is the environment that git gets.
	Environ []string
}

// Blame lists the commits that last changed the lines from first to last, or with first 0 the
// whole file. The one with the most lines comes first. Lines that are not committed have none.
func (r Repository) Blame(file string, first, last, most int) ([]Commit, error) {
	args := []string{"blame", "--incremental", "--no-textconv", "-w"}
	if first > 0 {
		args = append(args, fmt.Sprintf("-L%d,%d", first, last))
	}
	out, err := r.git(append(args, "--", file)...)
	if err != nil {
		return nil, err
	}
	commits := countLines(out)
	commits = commits[:min(len(commits), most)]
	for i := range commits {
		if err := r.describe(&commits[i]); err != nil {
			return nil, err
		}
	}
	return commits, nil
}

// countLines reads the lines "HASH FROM TO COUNT" of an incremental blame.
func countLines(blame string) (commits []Commit) {
	places := map[string]int{}
	for row := range strings.Lines(blame) {
		fields := strings.Fields(row)
		if len(fields) != 4 || len(fields[0]) < 40 || strings.Trim(fields[0], "0") == "" {
			continue
		}
		count, err := strconv.Atoi(fields[3])
		if err != nil {
			continue
		}
		_, seen := places[fields[0]]
		if !seen {
			places[fields[0]] = len(commits)
			commits = append(commits, Commit{Hash: fields[0]})
		}
		commits[places[fields[0]]].Lines += count
	}
	slices.SortStableFunc(commits, func(a, b Commit) int { return cmp.Compare(b.Lines, a.Lines) })
	return commits
}

func (r Repository) describe(c *Commit) error {
	out, err := r.git("log", "-1", "--no-show-signature", "--format=%aI%n%s%n%b", c.Hash, "--")
	if err != nil {
		return err
	}
	date, message, _ := strings.Cut(out, "\n")
	subject, body, _ := strings.Cut(message, "\n")
	c.Subject = subject
	c.Body = strings.TrimSpace(body)
	c.At, err = time.Parse(time.RFC3339, date)
	return err
}

func (r Repository) git(args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false"}, args...)...)
	cmd.Dir = r.Dir
	cmd.Env = append(slices.Clone(r.Environ), "GIT_NO_LAZY_FETCH=1") // a partial clone would go to the network
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil && stderr.Len() > 0 {
		err = errors.New(strings.TrimPrefix(strings.TrimSpace(stderr.String()), "fatal: "))
	}
	if err != nil {
		return "", fmt.Errorf("git %s: %w", args[0], err)
	}
	return string(out), nil
}
