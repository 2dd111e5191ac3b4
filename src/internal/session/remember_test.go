package session_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"carryover/src/internal/session"
)

func TestStatements(t *testing.T) {
	one, two := []string{"use tabs"}, []string{"use tabs", "sign tags"}
	for name, c := range map[string]struct {
		prompt string
		want   []string
		only   bool
	}{
		"a line":                {"remember: use tabs", one, true},
		"capitals":              {"REMEMBER:use tabs", one, true},
		"please":                {"Please remember: use tabs", one, true},
		"bold":                  {"**Remember:** use tabs", one, true},
		"bold up to the colon":  {"**Remember**: use tabs", one, true},
		"after a sentence":      {"Fix the cart. Remember: use tabs", one, false},
		"in brackets":           {"Fix the cart (remember: use tabs) and push", one, false},
		"the rest of its line":  {"remember: use tabs. They align.\nFix the cart", []string{"use tabs. They align."}, false},
		"up to a question":      {"remember: use tabs. Is that clear?", []string{"use tabs."}, false},
		"twice":                 {"remember: use tabs\n\nremember: sign tags", two, true},
		"a full-width colon":    {"remember：タブを使う", []string{"タブを使う"}, true},
		"a small colon":         {"remember﹕use tabs", one, true},
		"a French colon":        {"remember\u00a0: use tabs", one, true},
		"after a Japanese stop": {"直して。remember：タブを使う", []string{"タブを使う"}, false},

		"one item":           {"remember:\n- use tabs", one, true},
		"bullets":            {"remember:\n* use tabs\n• sign tags", two, true},
		"Japanese bullets":   {"remember：\n・use tabs\n・sign tags", two, true},
		"numbers":            {"remember:\n9. use tabs\n10) sign tags", two, true},
		"a loose list":       {"remember:\n\n- use tabs\n\n- sign tags\n", two, true},
		"a wrapped item":     {"remember:\n- use\n  tabs\n- sign tags", two, true},
		"prose after a list": {"remember:\n- use tabs\n- sign tags\nNow fix the cart", two, false},
		"plain lines":        {"remember:\nuse tabs\nsign tags\n\nNow fix the cart", two, false},
		"a fence after it":   {"remember:\n- use tabs\n```\n- sign tags\n```", one, false},
		"CRLF":               {"remember: use tabs\r\nremember: sign tags\r\n", two, true},
		"a list with CRLF":   {"remember:\r\n- use\r\n  tabs\r\n\r\n- sign tags\r\n", two, true},
		"after a fence":      {"```\r\nx\r\n```\r\nremember: use tabs", one, false},

		"a lead-in":        {"remember: avoid these:\n- moment\n- lodash\nFix the cart", []string{"avoid these: moment; lodash"}, false},
		"a lead-in, steps": {"remember: to ship:\r\n\r\n1. build\r\n2. tag", []string{"to ship: build; tag"}, true},
		"a lead-in, code":  {"remember: to ship:\n```sh\nmake\nmake tag\n```", []string{"to ship: `make`; `make tag`"}, true},
		"nested items": {
			"remember:\n- never push\n  - unless it is a hotfix\n- in legacy/ only:\n\t- skip tests\n\t- use tabs",
			[]string{"never push: unless it is a hotfix", "in legacy/ only: skip tests; use tabs"}, true,
		},
		"an indented list":     {"remember:\n  - use tabs\n  - sign tags", two, true},
		"a sign":               {"remember: use ? or ?? in SQL", []string{"use ? or ?? in SQL"}, true},
		"a name":               {"remember: prefer empty? to size. OK?", []string{"prefer empty? to size."}, false},
		"a sign in backquotes": {"remember: avoid `a ? B : C`", []string{"avoid `a ? B : C`"}, true},
		"two questions":        {prompt: "remember: is it tabs? or spaces?"},

		"nothing":            {prompt: ""},
		"only the mark":      {prompt: "remember:"},
		"no colon":           {prompt: "Remember that we use tabs"},
		"in mid-sentence":    {prompt: "I don't remember: was it tabs"},
		"part of a word":     {prompt: "misremember: use tabs"},
		"a key":              {prompt: "auth_remember: true"},
		"a setting":          {prompt: "Why is this ignored:\nremember: true"},
		"a nested setting":   {prompt: "login:\n  remember: forever"},
		"an argument":        {prompt: "Fix this: login(find(id), remember: true) throws"},
		"a first argument":   {prompt: "login(remember: flag || true) throws"},
		"in an object":       {prompt: "It posts { email, remember: false } but the cookie is set"},
		"after a comma":      {"Fix the cart (it is slow), remember: use tabs", one, false},
		"a question":         {prompt: "remember: did we use tabs?"},
		"a wide question":    {prompt: "remember：タブを使う？"},
		"in quotes":          {prompt: `He wrote "Fine. Remember: use tabs" there`},
		"in single quotes":   {prompt: "He wrote 'remember: use tabs' there"},
		"in curly quotes":    {prompt: "He wrote “remember: use tabs” there"},
		"later in those":     {prompt: "He wrote “Fine. Remember: use tabs” there"},
		"in corner brackets": {prompt: "彼は「はい。remember：タブを使う」と書いた"},
		"after a quotation":  {"He wrote “fine”. Remember: use tabs", one, false},
		"in backquotes":      {prompt: "Type `x; remember: use tabs` there"},
		"a block quote":      {prompt: "> Fine. Remember: use tabs"},
		"in a fence":         {prompt: "```yaml\nremember: true\n```"},
		"in a tilde fence":   {prompt: "~~~\nremember: true\n~~~"},
		"in a nested fence":  {prompt: "````md\n```\nremember: true\n```\n````"},
		"in an open fence":   {prompt: "```\r\nremember: true\r\n"},
		"after inline code":  {"```go vet``` fails\nremember: use tabs", one, false},
	} {
		said, only := session.Statements(c.prompt)
		if got := textsOf(said); !slices.Equal(got, c.want) || only != c.only {
			t.Errorf("%s: got %q and %v, want %q and %v", name, got, only, c.want, c.only)
		}
	}
}

func TestAListMayHaveAnyLength(t *testing.T) {
	var items []string
	for i := range 300 {
		items = append(items, fmt.Sprint("shelf ", i, " is full"))
	}
	said, only := session.Statements("remember:\n- " + strings.Join(items, "\n- "))
	if !only || !slices.Equal(textsOf(said), items) {
		t.Errorf("%d of %d items are kept, and only is %v", len(said), len(items), only)
	}
}

func textsOf(said []session.Statement) (texts []string) {
	for _, s := range said {
		texts = append(texts, s.Text)
	}
	return texts
}
