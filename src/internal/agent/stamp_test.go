package agent

import (
	"testing"
	"time"
)

func TestEachSpellingOfATime(t *testing.T) {
	want := time.Date(2024, 5, 1, 12, 30, 0, 0, time.UTC)
	for _, stamp := range []Stamp{
		"2024-05-01T12:30:00.000Z", "2024-05-01t12:30:00z", "2024-05-01T12:30:00", "2024-05-01 12:30", "2024-05-01 14:30:00+02",
		"2024-05-01T14:30:00+0200", "2024-05-01 12:30:00,000 UTC", "2024-05-01 14:30:00 +0200 CEST", "Wed, 01 May 2024 12:30:00 GMT",
		"20240501T123000Z", "1714566600", "1714566600.0", "1714566600000", "1714566600000000", "1.7145666e18",
	} {
		if got := TimeOf(stamp, time.Time{}); !got.Equal(want) {
			t.Errorf("%s is read as %s", stamp, got)
		}
	}
	for _, stamp := range []Stamp{"", "01/05/2024", "2024-05-01 12:30:00 CST", "20240501", "20240501123000", "NaN", "yesterday"} {
		if got := TimeOf(stamp, time.Time{}); !got.IsZero() {
			t.Errorf("%s is guessed to be %s", stamp, got)
		}
	}
}
