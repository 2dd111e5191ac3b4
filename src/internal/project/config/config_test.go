package config

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"carryover/src/internal/project/textfile"
)

// userWith is a user whose settings file holds text and whose CARRYOVER_EXCLUDE is variable.
func userWith(t *testing.T, text, variable string) Env {
	t.Helper()
	env := Env{Home: t.TempDir(), Getenv: func(name string) string { return map[string]string{"CARRYOVER_EXCLUDE": variable}[name] }}
	if err := textfile.Write(env.SettingsFile(), []byte(text)); err != nil {
		t.Fatal(err)
	}
	return env
}

func wantPayrollAndHR(t *testing.T, typed string, env Env) {
	t.Helper()
	s := Load(env, Place{Name: "shop"})
	if s.Broken != nil {
		t.Errorf("%q: %v", typed, s.Broken)
	}
	for file, want := range map[string]bool{"payroll/a.csv": true, "docs/hr/b.md": true, "cart/payroll.go": false} {
		if s.ExcludesFile(env, "/shop", file) != want {
			t.Errorf("%q is read as %q, which is wrong for %s", typed, s.Exclude, file)
		}
	}
}

func TestAListIsReadHoweverItIsTyped(t *testing.T) {
	for _, list := range []string{
		"payroll/, hr/", "payroll/,hr/,", "payroll, hr", "payroll/; hr/", "payroll/ hr/", "payroll/|hr/", "payroll/:hr/", "payroll/，hr/",
		"[payroll/, hr/]", `["payroll/", "hr/"]`, "[“payroll/”, ‘hr/’]", "“payroll/, hr/”", "„payroll“ „hr“", "(payroll/, hr/)",
		`payroll\, docs\hr\`, `.\payroll\*, ./hr`, "Payroll/, HR/", "payroll//, hr/**", "payroll/, hr/ # pay", "payroll/, hr/# pay",
		"payroll/, hr // pay", "payroll/\u200b,\u00a0hr/", "-payroll/ -hr/", `"payroll/, hr/"`, `["payroll/, hr/"]`, `["{payroll/, hr/}"]`,
	} {
		wantPayrollAndHR(t, "file: "+list, userWith(t, "exclude: "+list, ""))
		wantPayrollAndHR(t, "variable: "+list, userWith(t, "", list))
		env := userWith(t, "# mine\n", "")
		if err := Set(env, "exclude", []string{list}); err != nil {
			t.Errorf("set %q: %v", list, err)
		}
		wantPayrollAndHR(t, "set: "+list, env)
	}
	for _, lines := range []string{
		"  -payroll/\n  -hr/", "-payroll/,hr/", "  -payroll\n  -hr", "  - payroll\n    -hr", "  – payroll\n  – hr", "  • payroll/\n  • hr/",
		"  - “payroll/”\n  - ‘hr/’", "  - payroll/,\n  - hr/", "  payroll/\n  hr/", "  payroll\n  hr", "  |\n  payroll\n  # and\n  hr\n",
	} {
		wantPayrollAndHR(t, lines, userWith(t, "exclude:\n"+lines, ""))
	}
}

func TestSettingsCopiedFromAWebPageAreRead(t *testing.T) {
	text := strings.ReplaceAll("mode: manual\ncontext:\n  prompt_chars: 9\n", " ", noBreakSpace)
	s := Load(userWith(t, text, ""), Place{})
	if s.Broken != nil || s.Mode != Manual || s.Context.PromptChars != 9 {
		t.Errorf("got %+v", s)
	}
}

func TestANameKeepsItsOwnPunctuation(t *testing.T) {
	for entry, file := range map[string]string{
		"Smith, John/":     "Smith, John/a.md",
		`["Smith, John/"]`: "Smith, John/a.md",
		"Work - Clients/":  "Work - Clients/a.md",
		"My Documents":     "My Documents/a.md",
		"app/[id]/":        "src/app/[id]/page.tsx",
		"(admin)/":         "app/(admin)/page.tsx",
		`"*.{pem,key}"`:    "certs/a.key",
		"Pay\u00a02026/":   "Pay\u00a02026/a.md",
		"-old/":            "-old/a.md",
		"Geha\u0308lter/":  "Gehälter/a.md",
		"$HOME/shop/Bo's/": "Bo's/a.md",
	} {
		env := userWith(t, "exclude: "+entry, "")
		s := Load(env, Place{})
		root := filepath.Join(env.Home, "shop")
		if s.Broken != nil || !s.ExcludesFile(env, root, file) || s.ExcludesFile(env, root, "My Work/a.md") {
			t.Errorf("%s is read as %q, %v", entry, s.Exclude, s.Broken)
		}
	}
}

func TestWhatCannotBeMeantIsNamed(t *testing.T) {
	for text, cause := range map[string]string{
		"exclude: pay[roll":                  "not closed",
		"exclude:\n  - !payroll/":            "line 2",
		"exclude: ['!keep/']":                "no exceptions",
		"exclude: {payroll}":                 "is a list",
		"exclude:\n  payroll/:":              "is a list",
		"exclude: *.pem":                     "quotes",
		"exclude:\n-a/\n-b/":                 "space after",
		"exclude:payroll/":                   "space after the colon",
		`exclude: ["hr\new"]`:                "write paths with /",
		"exclude: ../payroll":                "out of the project",
		"exclude: $WORK/payroll":             "variable",
		`exclude: .*\.pem`:                   "regular expression",
		"mode: auto\nexclude: [geh\xe4lter]": "line 2: it is not UTF-8",
		"context:\n\tsession_chars: 9":       "spaces, not tabs",
		"exclud: [payroll/]":                 "unknown setting",
	} {
		err := Load(userWith(t, text, ""), Place{}).Broken
		if err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), "config.yaml") {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestSetKeepsCommentsAndRefusesABadValue(t *testing.T) {
	env := userWith(t, "# mine\nmode: “manual”\n", "")
	if err := Set(env, "Exclude", []string{"[a/,", "b/]"}); err != nil {
		t.Fatal(err)
	}
	if err := Set(env, "exclude", []string{"pay[roll"}); !errors.Is(err, ErrBadValue) {
		t.Errorf("a bad pattern gives %v", err)
	}
	s := Load(env, Place{})
	text, _ := textfile.Read(env.SettingsFile(), maxSettingsBytes)
	if s.Mode != Manual || !slices.Equal(s.Exclude, []string{"a/", "b/"}) || !strings.Contains(text, "# mine") {
		t.Errorf("the file is %q", text)
	}
}

func TestARepositoryOnlyRestrictsAndMustNameItsFile(t *testing.T) {
	env := userWith(t, "projects:\n  Shop:\n    mode: manual\n", "")
	shop := Place{Name: "shop", Dirs: []string{t.TempDir()}}
	for _, name := range []string{".carryover/config.yml", RepositoryFile} {
		err := textfile.Write(filepath.Join(shop.Dirs[0], name), []byte("mode: auto\nauto_compress: no\nvault.path: /etc\n"))
		if err != nil {
			t.Fatal(err)
		}
		s := Load(env, shop)
		misnamed := name != RepositoryFile
		if s.Mode != Manual || s.Vault.Path != "" || s.AutoCompress != misnamed || (s.Broken != nil) != misnamed {
			t.Errorf("%s gives %+v", name, s)
		}
	}
}
