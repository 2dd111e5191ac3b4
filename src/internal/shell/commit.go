package shell

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A Commit is a git commit that a run made.
type Commit struct{ Hash, Subject, Body string }

// Committed returns the last commit that the output of a run proves, even if a later command of the
// line failed. A commit in another checkout does not count.
// A quiet commit is proved by the line's exit status alone, and has no Hash.
func (l Line) Committed(r Run) (Commit, bool) {
	last := l.lastCommit()
	if last == nil || last.elsewhere(places(r.Dir, r.Root)) {
		return Commit{}, false
	}
	var commit Commit
	for line := range strings.Lines(r.Output[:min(len(r.Output), 16*maxOutput)]) {
		c, ok := readCommitLine(line)
		if ok {
			commit = c
		}
	}
	if commit.Hash == "" && (r.Failed || r.Unfinished) {
		return Commit{}, false
	}
	// Git joins the lines of the first paragraph. A message that starts otherwise is not this commit's.
	first, body, _ := strings.Cut(strings.TrimSpace(last.message()), "\n\n")
	subject := strings.Join(strings.Fields(first), " ")
	if commit.Hash == "" {
		if !last.decisive || !last.quiet() || subject == "" || strings.Contains(subject, "$") {
			return Commit{}, false
		}
		commit.Subject = subject
	}
	if subject != "" && strings.Contains(strings.Join(strings.Fields(commit.Subject), " "), subject) {
		commit.Body = strings.TrimSpace(body)
	}
	return commit, true
}

// lastCommit is the line's last git commit, or nil.
func (l Line) lastCommit() *step {
	if l.script == nil {
		return nil
	}
	for _, st := range slices.Backward(l.script.steps) {
		if st.program == "git" && valueAt(st.gitArgs(), 0) == "commit" && !hasAny(st.args(), "--dry-run") {
			return st
		}
	}
	return nil
}

func (st *step) quiet() bool {
	return slices.ContainsFunc(st.args(), func(w word) bool {
		return w.value == "--quiet" || len(w.value) <= 5 && hasShortFlag(w.value, "q")
	})
}

// readCommitLine reads "[main (root-commit) 1a2b3c4] Subject".
func readCommitLine(line string) (Commit, bool) {
	if line[0] != '[' && line[0] != 0x1b {
		return Commit{}, false
	}
	inside, subject, ok := strings.Cut(strings.TrimPrefix(printable(line), "["), "] ")
	fields := strings.Fields(inside)
	if !ok || len(fields) < 2 || len(fields) > 4 {
		return Commit{}, false
	}
	hash := fields[len(fields)-1]
	if len(hash) < 7 || strings.Trim(hash, "0123456789abcdef") != "" {
		return Commit{}, false
	}
	return Commit{Hash: hash, Subject: strings.TrimSpace(subject)}, true
}

// elsewhere reports whether git surely worked outside the checkout, or in a folder that a cd hid.
func (st *step) elsewhere(start, root string) bool {
	dir, args := st.folder(start), st.args()
	for i := range len(args) - len(st.gitArgs()) {
		if args[i].value == "-C" {
			if args[i+1].expands {
				return true
			}
			dir = resolve(dir, args[i+1].value)
		}
	}
	return dir == "" || !within(dir, root)
}

// message joins the values of -m, or is the here-document that -F - reads.
func (st *step) message() string {
	var paragraphs []string
	for i := st.start; i < len(st.words); i++ {
		v := st.words[i].value
		switch {
		case v == "--message" || isFlag(v) && v[1] != '-' && len(v) <= 4 && strings.HasSuffix(v, "m"):
			i++
			if i < len(st.words) {
				paragraphs = append(paragraphs, st.textAt(i))
			}
		case strings.HasPrefix(v, "--message="):
			paragraphs = append(paragraphs, strings.TrimPrefix(st.textAt(i), "--message="))
		case strings.HasPrefix(v, "-m"):
			paragraphs = append(paragraphs, strings.TrimPrefix(st.textAt(i), "-m"))
		}
	}
	if paragraphs == nil {
		return hereDocument(st.node)
	}
	return strings.Join(paragraphs, "\n\n")
}

// textAt is a word, or the here-document in it.
func (st *step) textAt(i int) string {
	return cmp.Or(hereDocument(st.node.Cmd.(*syntax.CallExpr).Args[i]), st.words[i].value)
}

// hereDocument is the plain text of the first here-document in a node.
func hereDocument(n syntax.Node) string {
	var text strings.Builder
	syntax.Walk(n, func(n syntax.Node) bool {
		r, ok := n.(*syntax.Redirect)
		if ok && r.Hdoc != nil && text.Len() == 0 {
			for _, part := range r.Hdoc.Parts {
				lit, ok := part.(*syntax.Lit)
				if ok {
					text.WriteString(lit.Value)
				}
			}
		}
		return text.Len() == 0
	})
	return strings.TrimSpace(text.String())
}
