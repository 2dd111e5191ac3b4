package project

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// repositoryAt describes the work tree whose top is the given folder, if it is one.
func repositoryAt(top string) (Checkout, bool) {
	dotGit := filepath.Join(top, ".git")
	info, err := os.Stat(dotGit)
	if err != nil {
		return Checkout{}, false
	}
	c := Checkout{Root: top, Main: top, gitDir: dotGit, commonDir: dotGit}
	if info.IsDir() {
		return c, true
	}
	c.gitDir = follow(top, strings.TrimPrefix(firstLine(dotGit), "gitdir: "))
	c.commonDir = c.gitDir
	common := firstLine(filepath.Join(c.gitDir, "commondir"))
	if common != "" {
		c.commonDir = follow(c.gitDir, common)
		c.Main = repositoryOf(c.commonDir)
	}
	return c, true
}

func repositoryOf(gitDir string) string {
	base := filepath.Base(gitDir)
	if base == ".git" || base == ".bare" {
		return filepath.Dir(gitDir)
	}
	return gitDir
}

func follow(from, target string) string {
	if !filepath.IsAbs(target) {
		target = filepath.Join(from, target)
	}
	return resolve(filepath.Clean(target))
}

func firstLine(file string) string {
	content, _ := os.ReadFile(file)
	line, _, _ := strings.Cut(string(content), "\n")
	return strings.TrimSpace(line)
}

// InGit reports whether the checkout is a git work tree.
func (c Checkout) InGit() bool { return c.gitDir != "" }

// Branch is the checked-out branch, or empty.
func (c Checkout) Branch() string {
	if !c.InGit() {
		return ""
	}
	branch, ok := strings.CutPrefix(firstLine(filepath.Join(c.gitDir, "HEAD")), "ref: refs/heads/")
	if !ok || branch == ".invalid" { // as in a repository that keeps its refs in a reftable
		return ""
	}
	return branch
}

// Commit is the short hash of the checked-out commit, or empty.
func (c Checkout) Commit() string {
	if !c.InGit() {
		return ""
	}
	hash := firstLine(filepath.Join(c.gitDir, "HEAD"))
	ref, ok := strings.CutPrefix(hash, "ref: ")
	if ok {
		hash = c.commitOf(ref)
	}
	return hash[:min(len(hash), 12)]
}

// Visit changes whenever the checkout is switched, since git then writes HEAD anew. A commit on a branch leaves it.
func (c Checkout) Visit() string {
	if !c.InGit() {
		return ""
	}
	info, err := os.Stat(filepath.Join(c.gitDir, "HEAD"))
	if err != nil {
		return ""
	}
	return c.Branch() + " " + strconv.FormatInt(info.ModTime().UnixNano(), 36)
}

func (c Checkout) commitOf(ref string) string {
	hash := firstLine(filepath.Join(c.commonDir, ref))
	if hash != "" {
		return hash
	}
	packed, _ := os.ReadFile(filepath.Join(c.commonDir, "packed-refs"))
	before, _, found := strings.Cut(string(packed), " "+ref+"\n")
	if !found {
		return ""
	}
	return before[strings.LastIndexByte(before, '\n')+1:]
}

// firstCommit is the hash of the commit with which the repository began, while the reflog still tells of it.
func (c Checkout) firstCommit() string {
	if !c.InGit() {
		return ""
	}
	who, what, _ := strings.Cut(firstLine(filepath.Join(c.commonDir, "logs", "HEAD")), "\t")
	fields := strings.Fields(who)
	if len(fields) < 2 || !strings.HasPrefix(what, "commit (initial)") {
		return ""
	}
	return fields[1]
}

// birth tells one repository from another that has no remote either: git
// writes this file once, and a move keeps its time. Whole seconds come from an
// archive or an image, and prove nothing.
func (c Checkout) birth() string {
	if !c.InGit() {
		return ""
	}
	info, err := os.Stat(filepath.Join(c.commonDir, "description"))
	if err != nil || info.ModTime().Nanosecond() == 0 {
		return ""
	}
	return strconv.FormatInt(info.ModTime().UnixNano(), 36)
}

// isSubmoduleOf reports whether the checkout is listed in the .gitmodules of outer.
func (c Checkout) isSubmoduleOf(outer Checkout) bool {
	for _, s := range readGitConfig(filepath.Join(outer.Root, ".gitmodules")) {
		if s.key == "path" && filepath.Join(outer.Root, s.value) == c.Root {
			return true
		}
	}
	return false
}
