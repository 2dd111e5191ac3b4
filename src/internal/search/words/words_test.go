package words

import (
	"slices"
	"testing"
)

func TestTerms(t *testing.T) {
	for text, want := range map[string][]string{
		"getUserId":               {"get", "user", "id", "getuserid"},
		"user_id":                 {"user", "id", "userid"},
		"HTTPServer URLs":         {"http", "server", "httpserver", "url"},
		"src/x.go:12":             {"src", "x", "go", "12"},
		"The Cafés of Århus":      {"cafe", "arhus"},
		"C++ and C# are not C":    {"cpp", "csharp", "c"},
		"数据库":                     {"数据", "据库"},
		"ｆｕｌｌ width, we wrote it": {"full", "width", "write"},
	} {
		if got := Terms(text); !slices.Equal(got, want) {
			t.Errorf("Terms(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestStemsToAgreesWithStem(t *testing.T) {
	for _, word := range []string{"dying", "skies", "happily", "generously", "wrote", "ties", "id", "running", "数据", "retries", "abilities", "lying", "using"} {
		if !StemsTo(word, Stem(word)) || StemsTo(word, "zzz") {
			t.Errorf("StemsTo is wrong about %q and %q", word, Stem(word))
		}
	}
}

func TestSameStatement(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"Use pnpm for installs.", "we always use PNPM for the install", true},
		{"In CI, run the tests serially", "Run the tests serially in CI", true},
		{"Never push to main", "Don't push to main", true},
		{"Push to main", "Never push to main", false},
		{"Retry 3 times", "Retry 5 times", false},
		{"Pin Go 1.2", "Pin Go 12", false},
		{"Write it in C++", "Write it in C#", false},
		{"Serve over http", "Serve over https", false},
		{"Prefer tabs over spaces", "Prefer spaces over tabs", false},
		{"api depends on core", "core depends on api", false},
		{"Ask Ana first", "Ask Bo first", false},
		{"Team A owns billing", "Team B owns billing", false},
		{"Keep x < y", "Keep x > y", false},
		{"We will use Node.js in this repo!", "use node.js", true},
		{"Don't always retry on 500", "Never retry on 500", false},
		{"Run test before pushing", "Run just test before pushing", false},
		{"Deploy to the staging branch", "Deploy to the stage branch", false},
		{"The table is user", "The table is users", false},
		{"Import from `model`", "Import from `models`", false},
		{"Ask Roberts about billing", "Ask Robert about billing", false},
		{"Clean with git branch -D", "Clean with git branch -d", false},
		{"Set API_URL", "Set api_url", false},
		{"Call save! in jobs", "Call save in jobs", false},
		{"The cache is enabled", "The cache will be enabled", false},
	} {
		if got := Gist(c.a) == Gist(c.b) && SameStatement(c.a, c.b); got != c.same {
			t.Errorf("%q and %q: same = %v", c.a, c.b, got)
		}
	}
}

func TestTrivial(t *testing.T) {
	for prompt, want := range map[string]bool{"": true, "OK!": true, "yes please, go on": true, "👍": true, "2": true, "fix it": false, "use Go": false, "修复": false, "continue the merge": false} {
		if Trivial(prompt) != want {
			t.Errorf("Trivial(%q) = %v", prompt, !want)
		}
	}
}

func TestFormsOfAWordMeet(t *testing.T) {
	seen := map[string]bool{}
	for _, forms := range [][]string{
		{"миграция", "миграции", "Миграцию", "миграций", "миграциями"},
		{"ошибка", "ошибок", "ошибками"},
		{"настройка", "настроек", "настройки"},
		{"система", "систем", "системой"},
		{"база", "базы", "базой", "баз"},
		{"платёж", "платежи", "платежей"},
		{"новый", "новая", "новых", "новыи\u0306"},
		{"пользователь", "пользователей", "пользователям"},
		{"список", "списка", "списке"},
		{"كَتَبَ", "كتب", "كـتـب"},
		{"إِعْدَادَات", "اعدادات", "إعدادات"},
		{"שָׁלוֹם", "שלום"},
		{"ｒｅｔｒｙ！", "「retry」", "（retries）。"},
	} {
		want := Terms(forms[0])
		if len(want) != 1 || seen[want[0]] {
			t.Fatalf("Terms(%q) = %q", forms[0], want)
		}
		seen[want[0]] = true
		for _, form := range forms {
			word := slices.Collect(Split(form))[0]
			if !slices.Equal(Terms(form), want) || !StemsTo(word, want[0]) {
				t.Errorf("Terms(%q) = %q, want %q", form, Terms(form), want)
			}
		}
	}
}

func TestPaths(t *testing.T) {
	for text, want := range map[string][]string{
		"see @./src/a.go:12, (b.md) and https://x.test/c": {"src/a.go", "b.md"},
		"请看（src/a.go），然后：b.md。":                           {"src/a.go", "b.md"},
		"修改src/a.go的注释":                                   {"src/a.go"},
		"「文档/说明.md」、“c.py”？":                              {"文档/说明.md", "c.py"},
	} {
		if got := Paths(text); !slices.Equal(got, want) {
			t.Errorf("Paths(%q) = %q, want %q", text, got, want)
		}
	}
}
