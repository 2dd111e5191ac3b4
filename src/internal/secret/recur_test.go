package secret

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestValues(t *testing.T) {
	for text, want := range map[string][]string{
		"the db password is hunter22x, connect":                   {"hunter22x"},
		"PASSWORD=hunter22x TOKEN=abc123 DB_PASS=hunter22x":       {"hunter22x", "abc123"},
		`PASSWORD=postgres DB_PASS=ab12 PASSPHRASE="two words"`:   {"two words"},
		"<private>PASSWORD=hunter22x</private> PASSWORD=Winter26": {"Winter26", "hunter22x", "PASSWORD=hunter22x"},
		"PASSWORD=" + mark: nil,
	} {
		if got := Values(text); !slices.Equal(got, want) {
			t.Errorf("Values(%q) = %q, want %q", text, got, want)
		}
	}
	var many strings.Builder
	for i := range 2 * maxValues {
		fmt.Fprintf(&many, "PASSWORD=hunter%d\n", i)
	}
	if got := Values(many.String()); len(got) != maxValues {
		t.Errorf("got %d values", len(got))
	}
}

func TestHide(t *testing.T) {
	got := Hide("I tried `hunter2`, then hunter22x and -phunter22x.", []string{"hunter2", "", "hunter22x"})
	if want := "I tried `[redacted]`, then [redacted] and -p[redacted]."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWhatIsPrivateIsHiddenWhenItIsRepeated(t *testing.T) {
	token := fake(mixed, 32, 1)
	for _, c := range []struct{ prompt, reply, want string }{
		{"log in, <private>the password is swordfish</private>", "I used swordfish as the password.", "I used § as the password."},
		{"password: <private>tiger lily</private>", "tiger lily works", "§ works"},
		{"<private>use " + token + " for staging</private>", "Sent `" + token + "` to staging", "Sent `§` to staging"},
		{"<private>Ann earns $185,000 since 2021, ann@x.test</private>", "185,000 in 2021 for ann@x.test", "§ in 2021 for §"},
		{"<private>the door code is 4821 on db1.corp.test", "4821 is not 148210; db1.corp.test", "§ is not 148210; §"},
		{"<private>门禁是Zx81-Qp吗</private>", "用Zx81-Qp", "用§"},
		{"join it, <private>the wifi is swordfish</private>", "Swordfish is accepted, and the test ran", "§ is accepted, and the test ran"},
		{"<private>Kowalski earns 185000</private>", "What Kowalski earns is set", "What § earns is set"},
		{"fix Stripe <private>Stripe pays for Falcon</private>", "Stripe is fixed for Falcon", "Stripe is fixed for §"},
		{"List<Private> has 4821 rows", "4821 rows", "4821 rows"},
	} {
		if got := Hide(c.reply, Values(c.prompt)); got != strings.ReplaceAll(c.want, "§", mark) {
			t.Errorf("after %q the reply is %q", c.prompt, got)
		}
	}
}
