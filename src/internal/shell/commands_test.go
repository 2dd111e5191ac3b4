package shell

import (
	"slices"
	"strings"
	"testing"
)

// listed spells the commands as their words, joined by " ; ".
func listed(l Line) string {
	var commands []string
	for _, c := range l.Commands() {
		commands = append(commands, strings.Join(c.Words, " "))
	}
	return strings.Join(commands, " ; ")
}

func TestCommands(t *testing.T) {
	for line, want := range map[string]string{
		`git push 'or'"igin" \main`:           "git push origin main",
		"cd web && npm i | tee log":           "cd web ; npm i ; tee log",
		"(cd a; make); make":                  "cd a ; make ; make",
		"echo $(rm x)":                        "rm x ; echo $(rm x)",
		"echo 'git push'":                     "echo git push",
		"for f in a; do cd b; rm $f; done":    "cd b ; rm $f",
		"bash -c 'cd a && git push'":          "cd a ; git push",
		`sudo -u x bash -ec "rm y"`:           "sudo -u x bash -ec rm y ; bash -ec rm y ; rm y",
		"A=1 time env B=2 timeout 5 git push": "time env B=2 timeout 5 git push ; env B=2 timeout 5 git push ; timeout 5 git push ; git push",
		"ls | xargs -n 1 rm -f":               "ls ; xargs -n 1 rm -f ; rm -f",
		`find . -exec rm {} \;`:               "find . -exec rm {} ; ; rm {}",
		"eval 'git push'":                     "eval git push ; git push",
		"command -v npm":                      "command -v npm",
		"echo 'never closed":                  "",
	} {
		if got := listed(Parse(line)); got != want {
			t.Errorf("%s\n got %s\nwant %s", line, got, want)
		}
	}
	last := Parse("uv run .venv/bin/pytest -q").Commands()[1]
	if last.Program != "pytest" || !slices.Equal(last.Wrappers, []string{"uv", "run"}) {
		t.Errorf("got %+v", last)
	}
}

func TestPaths(t *testing.T) {
	for line, want := range map[string]string{
		"grep -r salary payroll":                        "payroll",
		"cd payroll && cat a.csv":                       "payroll/a.csv",
		"(cd a; make); cat payroll/a.csv":               "payroll/a.csv",
		"for f in a; do cd payroll; rm b; done":         "payroll/b",
		"cd docs; cat ../payroll/a.csv":                 "payroll/a.csv",
		"cd hr && sudo sh -c 'cd pay && wc <a.csv'":     "hr/pay/a.csv",
		"tool --input=payroll":                          "payroll",
		"git show HEAD:payroll/a.csv":                   "payroll/a.csv",
		"D=payroll; ls $D":                              "payroll",
		"ls {docs,payroll}":                             "payroll",
		`cat "$ROOT/payroll/a.csv"`:                     "payroll/a.csv",
		`cat "$(pwd)/payroll/a.csv"`:                    "payroll/a.csv",
		"for f in payroll/*; do wc $f; done":            "payroll/*",
		"cat 'pay roll/a b.csv'":                        "pay roll/a b.csv",
		"cd x && cat /srv/payroll":                      "/srv/payroll",
		"python <<EOF\nprint(open('payroll/a'))\nEOF":   "payroll/a",
		"cat payroll/a.csv; echo 'this is never closed": "payroll/a.csv",
	} {
		if got := Parse(line).Paths(); !slices.Contains(got, want) {
			t.Errorf("%s: %q lacks %s", line, got, want)
		}
	}
	for _, line := range []string{"git commit -m 'Mention payroll.'", "payroll --help", "cd docs && ls payroll"} {
		if got := Parse(line).Paths(); slices.Contains(got, "payroll") {
			t.Errorf("%s: %q", line, got)
		}
	}
}

func TestCutOutputProvesNoPass(t *testing.T) {
	for _, c := range []struct {
		line, output string
		want         Verdict
	}{
		{"go test ./... 2>&1 | cat", "ok  \tshop/a\t0.1s\n", Unproved},
		{"pytest; echo done", "3 passed in 0.1s\n", Unproved},
		{"make test", "ok  \tshop/a\t0.1s\n", Unproved},
		{"go test ./...", "ok  \tshop/a\t0.1s\n", Passed}, // by its own exit status
		{"go test ./... | cat", "--- FAIL: TestA\n", Failed},
	} {
		got := Parse(c.line).Judge(Run{Output: c.output, Cut: true})[0]
		if got.Verdict != c.want || c.want == Passed && got.Proof != "exit status 0" {
			t.Errorf("%s: got %+v", c.line, got)
		}
	}
}

func TestPowerShellCommands(t *testing.T) {
	for line, want := range map[string]string{
		`Set-Location apps\web; npm test 2>&1 | Select-Object -Last 20`: "cd apps/web ; npm test ; tail -n 20",
		`git add .; if ($?) { git push }`:                               "git add . ; git push",
		`& "C:\Program Files\Go\go.exe" vet # all`:                      `C:\Program Files\Go\go.exe vet`,
		`if (Test-Path dist) { Remove-Item -Recurse dist }`:             "test dist ; rm -Recurse dist ; if $( test dist\n) $( rm -Recurse dist\n)",
		"echo 'it''s' \"a `\"b`\"\" `\n c":                              `echo it's a "b" c`,
		`$files = Get-ChildItem src`:                                    "ls src",
	} {
		if got := listed(ParsePowerShell(line)); got != want {
			t.Errorf("%s\n got %s\nwant %s", line, got, want)
		}
	}
}

func TestPowerShellLines(t *testing.T) {
	const checkout = `C:\src\shop`
	checks := ParsePowerShell(`cd C:\src\shop\api; $env:CGO_ENABLED = "0"; go test .\... 2>$null`).Judge(Run{Dir: checkout, Root: checkout})
	if len(checks) != 1 || checks[0].Text != `cd api && CGO_ENABLED="0" go test ./...` || checks[0].Verdict != Passed {
		t.Errorf("got %+v", checks)
	}
	commit, _ := ParsePowerShell("git commit -m @'\r\nAdd a\r\n\r\nIt's needed.\r\n'@").Committed(Run{Output: "[main 1a2b3c4] Add a"})
	if commit.Body != "It's needed." {
		t.Errorf("got %+v", commit)
	}
	reads := ParsePowerShell(`cd payroll; Get-Content -Path ".\2024\a.csv" | Select-String x`)
	if !reads.ReadOnly() || !slices.Contains(reads.Paths(), "payroll/2024/a.csv") {
		t.Errorf("read-only %v, paths %q", reads.ReadOnly(), reads.Paths())
	}
	if ParsePowerShell("Get-ChildItem | ForEach-Object { Remove-Item $_ }").ReadOnly() {
		t.Error("deleting counts as reading")
	}
}

func FuzzParse(f *testing.F) {
	for _, line := range []string{"a | & { b $(c", "`", "$env:", "\"$(", "x; if ($?) {", "| && ||", "sudo", "find -exec ;", "select", "@'\n", "<<E\nE"} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, line := range []Line{Parse(text), ParsePowerShell(text)} {
			if slices.Contains(line.Paths(), "") {
				t.Error("an empty path")
			}
			for _, c := range line.Commands() {
				if len(c.Words) == 0 {
					t.Error("a command without words")
				}
			}
		}
	})
}
