package dates

import (
	"testing"
	"time"
)

func TestUntilCountsANamedDayInFull(t *testing.T) {
	now := time.Date(2026, 5, 20, 15, 0, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"2026-03-14": "2026-03-15 00:00", "yesterday": "2026-05-20 00:00", "March": "2026-04-01 00:00",
		"2026-03-14 09:30": "2026-03-14 09:30", "2026-03-14T00:00": "2026-03-14 00:00", "3d": "2026-05-17 15:00",
	} {
		got, err := ParseUntil(text, now)
		if err != nil || got.Format("2006-01-02 15:04") != want {
			t.Errorf("%s is %v, %v; want %s", text, got, err, want)
		}
	}
}
