package shell

import "testing"

func TestOpened(t *testing.T) {
	const url = "https://example.com/shop/pull/12"
	for command, want := range map[string]PullRequest{
		"git push && gh pr create --draft --title 'Add retries' --body \"$(cat <<'EOF'\nThey fail.\nEOF\n)\"": {url, "Add retries", "They fail."},
		"gh pr create --title=Retries -b Why": {url, "Retries", "Why"},
		"gh pr create --fill":                 {URL: url},
		"gh pr view --json url":               {},
		"echo gh pr create":                   {},
	} {
		got, opened := Parse(command).Opened(Run{Output: "Creating it\n" + url + "\n"})
		if got != want || opened != (want.URL != "") {
			t.Errorf("%q opens %+v", command, got)
		}
	}
}
