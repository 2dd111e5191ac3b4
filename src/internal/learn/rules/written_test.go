package rules

import (
	"slices"
	"testing"

	"carryover/src/internal/memory"
)

func TestOpenWorkInReplies(t *testing.T) {
	for reply, want := range map[string][]string{
		"Done.\n\n**Next steps:**\n1. Migrate the orders table\n   with a backfill\n2. Push\n\nThat is all.\n- Renamed the old flag": {
			"Migrate the orders table",
		},
		"The cache key still needs to be versioned. Shall I?":      {"The cache key still needs to be versioned."},
		"The remaining 20ms is the machine id lookup.":             nil,
		"Remaining: nothing, all three checks pass":                nil,
		"```\n# TODO: handle the empty cart case\n```":             nil,
		"Next steps:\n- Should the export include deleted orders?": nil,
	} {
		if got := leftInReply(reply); !slices.Equal(got, want) {
			t.Errorf("%q leaves %q, want %q", reply, got, want)
		}
	}
}

func TestWhatTheUserPutsOff(t *testing.T) {
	for prompt, want := range map[string]bool{
		"ok, leave the billing export for later":        true,
		"We'll do the schema migration next session.":   true,
		"we will come back to it later":                 false,
		"store the parsed token in the cache for later": false,
		"show the orders that ship tomorrow":            false,
	} {
		if got := putOff(prompt); (len(got) > 0) != want {
			t.Errorf("%q puts off %q", prompt, got)
		}
	}
}

func TestReasons(t *testing.T) {
	for _, c := range []struct{ body, want string }{
		{"Add a lock. This prevents double charges.", "Add a lock. This prevents double charges."},
		{"- Add a lock - Rename total", ""},
		{"- Skip empty carts to avoid a panic - Rename total", ""},
		{"- Rename total - Let pay retry because the gateway drops calls", "Let pay retry because the gateway drops calls"},
		{"Trim cart.go because it grew.", ""},
		{"Lock the row because the gateway…", ""},
	} {
		m := memory.Memory{Text: "Committed: Tidy. " + c.body, Files: []string{"shop/pay.go", "shop/cart.go"}}
		if _, got := Reason(m, "shop/pay.go"); got != c.want {
			t.Errorf("%q gives %q, want %q", c.body, got, c.want)
		}
	}
}

func TestRetractions(t *testing.T) {
	for reply, want := range map[string]bool{
		"You're right — I was wrong. It works.":        true,
		"**Correction:** the limit is 50.":             true,
		"My earlier answer was wrong: it is cached.":   true,
		"The test was wrong, so I fixed it.":           false,
		"Done, I added a correction to the changelog.": false,
	} {
		if retracts(reply) != want {
			t.Errorf("%q: want %v", reply, want)
		}
	}
}
