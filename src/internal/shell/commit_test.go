package shell

import "testing"

func TestCommitted(t *testing.T) {
	const made = "[dev/a 1a2b3c4] Add a\n 1 file changed\n"
	plain, explained := Commit{"1a2b3c4", "Add a", ""}, Commit{"1a2b3c4", "Add a", "Because `b`."}
	for _, c := range []struct {
		line, output string
		want         Commit
	}{
		{"git add . && git commit -m 'Add a'", made, plain},
		{"git commit -am 'Add a' -m 'Because `b`.' && git push", exit1 + made + "error: failed to push", explained},
		{"git commit --message=\"Add a\n\nBecause \\`b\\`.\"", made, explained},
		{"git -C " + root + " commit -m \"$(cat <<'EOF'\nAdd a\n\nBecause `b`.\nEOF\n)\"", made, explained},
		{"git commit -F - <<'EOF'\r\nAdd a\r\n\r\nBecause `b`.\r\nEOF", "[dev/a 1a2b3c4] Add a\r\n", explained},
		{"git commit --amend --no-edit", made, plain},
		{`git commit -m "$MESSAGE"`, made, plain},
		{"git commit -m 'Add a'; git commit -m 'Add b' -m 'Other.'", made + "nothing to commit", plain},
		{"git commit -m 'Add a'", "[dev/a (root-commit) 1a2b3c4] Add a", plain},
		{"git commit -m 'Add a'", "[detached HEAD 1a2b3c4] Add a", plain},
		{"git commit -m 'Add a'", exit1 + "nothing to commit, working tree clean", Commit{}},
		{"cd /tmp/try && git commit -m 'Add a'", made, Commit{}},
		{"git -C ../other commit -m 'Add a'", made, Commit{}},
		{"git add . && git commit -qm 'Add a' && git status", "", Commit{Subject: "Add a"}},
		{"git commit -qm 'Add a' || true", "", Commit{}},
		{"git commit -qm 'Add a'", exit1, Commit{}},
		{"cat git-commit.log", made, Commit{}},
	} {
		if got, ok := run(c.line, c.output).committed(); got != c.want || ok != (c.want != Commit{}) {
			t.Errorf("%q: got %+v, %v", c.line, got, ok)
		}
	}
}
