package dates

import (
	"strings"
	"testing"
	"time"
)

// now is a Wednesday.
var now = time.Date(2026, time.June, 10, 15, 30, 0, 0, time.FixedZone("", 2*60*60))

func TestParseSince(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2026-05-04 00:00": {
			"2026-05-04", "2026/5/4", "May 4", "May 4th", "may 4TH, 2026", "4th of May", "the 4th of May 2026", "4. May", "Mon, May 4th", "4-May-2026",
		},
		"2025-09-22 00:00": {"Sept. 22nd", "September 22"},
		"2024-02-29 00:00": {"Feb 29th"},
		"2026-03-01 00:00": {"March", "mar", "March 2026", "2026-03"},
		"2025-01-01 00:00": {"2025"},
		"2026-06-08 00:00": {"Monday", "last monday", "this week"},
		"2026-06-09 00:00": {" Yesterday "},
		"2026-06-03 15:30": {"7d", "1 week", "a week ago"},
		"2026-06-10 09:15": {"2026-06-10 09:15", "2026-06-10T07:15:00Z"},
	} {
		for _, text := range spellings {
			got, err := ParseSince(text, now)
			if err != nil || got.In(now.Location()).Format("2006-01-02 15:04") != want {
				t.Errorf("%q is %v, %v; want %s", text, got, err, want)
			}
		}
	}
}

func TestParseSinceRefusesWhatItWouldHaveToGuess(t *testing.T) {
	for _, text := range []string{"", "soon", "04/05/2026", "May 32nd", "May 4 or so", "12"} {
		if got, err := ParseSince(text, now); err == nil || !strings.Contains(err.Error(), "2026-03-14") {
			t.Errorf("%q is %v, %v", text, got, err)
		}
	}
}

func TestSpanInTakesTheDateOutOfAQuery(t *testing.T) {
	span, rest := SpanIn("which 4 tests failed on the 4th of May, 2026?", now)
	if span.From.Format(time.DateOnly) != "2026-05-04" || rest != "which 4 tests failed on the" {
		t.Errorf("%v, leaving %q", span, rest)
	}
	if span.Nearness(span.From) != 1 || span.Nearness(now) != 0 {
		t.Errorf("nearness is %v on the day and %v weeks later", span.Nearness(span.From), span.Nearness(now))
	}
}
