package words

import "testing"

func TestBlank(t *testing.T) {
	for _, c := range []struct{ text, phrase, want string }{
		{"So our Zanzibar contract really is worth 40k.", "the zanzibar contract is worth 40k", "So our X."},
		{"Note: the zanzibar contr…", "the zanzibar contract is worth 40k", "Note: X"},
		{"注意数据库在东京机房", "数据库在东京", "注意X机房"},
		{"Ran mise run test:ci, then mise run test.", "mise run test", "Ran mise run test:ci, then X."},
		{"Ran `mise run test --watch` and `mise run test`", "mise run test", "Ran `mise run test --watch` and `X`"},
		{"fix/deploy has deploy.sh to redeploy or deploy", "deploy", "fix/deploy has deploy.sh to redeploy or X"},
	} {
		if got, _ := Blank(c.text, c.phrase, "X"); got != c.want {
			t.Errorf("%q without %q is %q, want %q", c.text, c.phrase, got, c.want)
		}
	}
}
