package model

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // the client names the zone of a reset, and Windows has no such names

	"carryover/src/internal/memory"
)

const (
	// usualRest follows a limit that does not say when it ends.
	usualRest = time.Hour
	// longestRest covers a weekly limit, and bounds the harm of a wrong date.
	longestRest = 8 * 24 * time.Hour
)

// restUntil is how long to wait for a reset, which is zero if it is not known.
func restUntil(reset, now time.Time) time.Duration {
	if !reset.After(now) {
		return usualRest
	}
	return min(reset.Sub(now), longestRest)
}

func limited(cause string, rest time.Duration) *Error {
	return &Error{Cause: cause, Limit: true, Retry: true, After: rest}
}

// limitWording matches the ways in which the Claude Code client, old or new, says that a limit is reached.
// Each must open the text, since a model's answer can quote a session that ran into one.
var limitWording = sync.OnceValue(func() *regexp.Regexp {
	openings := []string{
		`you.ve (hit|reached) your`,
		`you.re out of (extra )?usage`,
		`your org is out of usage`,
		`your seat type doesn.t include`,
		`your usage allocation has been disabled`,
		`your group.s usage limit`,
		`credit balance is too low`,
		`api error: (429|rate limit|request rejected \(429\)|server is temporarily limiting)`,
		`[\w .:-]{0,40}(usage|hour|session|weekly|spend|opus|sonnet) limit reached`,
		`[\w .:-]{0,40} requires usage credits`,
	}
	return regexp.MustCompile(`(?i)^\s*(` + strings.Join(openings, "|") + `)`)
})

func saysLimit(text string) bool { return limitWording().MatchString(text) }

// limitFromProse is the error for the client's own words about a limit.
func limitFromProse(text string, now time.Time) *Error {
	cause := "the Claude Code client reports a limit: " + memory.Clip(memory.OneLine(text), 200)
	return limited(strings.TrimSuffix(cause, ": "), restUntil(resetIn(text, now), now))
}

// resetWording matches "resets 3pm (Europe/Paris)" and "resets Jan 7, 2027, 5:57am (UTC)", any part of which can be missing.
var resetWording = sync.OnceValue(func() *regexp.Regexp {
	const (
		date  = `(?:([a-z]{3} \d{1,2})(?:, (\d{4}))?(?:,| at)? ?)?`
		clock = `(?:(\d{1,2})(:\d\d)?[ \x{202f}]?([ap]m))?`
		zone  = `(?: ?\(([\w/+-]+)\))?`
	)
	return regexp.MustCompile(`(?i)\bresets? (?:at |on )?` + date + clock + zone)
})

// resetIn finds when a limit ends, or returns the zero time.
func resetIn(text string, now time.Time) time.Time {
	_, stamp, _ := strings.Cut(text, "|")
	seconds, err := strconv.ParseInt(strings.TrimSpace(stamp), 10, 64)
	if err == nil {
		return time.Unix(seconds, 0)
	}
	for _, match := range resetWording().FindAllStringSubmatch(text, -1) {
		written := writtenTime{day: match[1], year: match[2], hour: match[3], minutes: match[4], half: match[5], zone: match[6]}
		if written.day != "" || written.hour != "" {
			return written.next(now)
		}
	}
	return time.Time{}
}

// writtenTime is a time as the client writes it, without the parts that go without saying.
type writtenTime struct{ day, year, hour, minutes, half, zone string }

// next is the first such time from now on, or the zero time if there is no such time.
func (w writtenTime) next(now time.Time) time.Time {
	if w.zone != "" {
		zone, err := time.LoadLocation(w.zone)
		if err != nil {
			return time.Time{}
		}
		now = now.In(zone)
	}
	date := cmp.Or(w.day, now.Format("Jan 2")) + " " + cmp.Or(w.year, now.Format("2006"))
	clock := cmp.Or(w.hour, "12") + cmp.Or(w.minutes, ":00") + cmp.Or(strings.ToLower(w.half), "am")
	at, err := time.ParseInLocation("Jan 2 2006 3:04pm", date+" "+clock, now.Location())
	if err != nil {
		return time.Time{}
	}
	// A time that has only just passed means a late reset or a wrong clock, not the same time a day or a year on.
	switch passed := now.Sub(at); {
	case w.day == "" && passed > 10*time.Minute:
		return at.AddDate(0, 0, 1)
	case w.year == "" && passed > longestRest:
		return at.AddDate(1, 0, 0)
	}
	return at
}
