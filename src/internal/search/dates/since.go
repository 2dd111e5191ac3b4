package dates

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// ParseSince reads the value of --since. Days are the user's own, in now's zone.
func ParseSince(text string, now time.Time) (time.Time, error) {
	text = strings.TrimSpace(text)
	t, ok := timestamp(text, now.Location())
	if ok {
		return t, nil
	}
	t, ok = age(strings.ToLower(text), now)
	if ok {
		return t, nil
	}
	span, ok := namedSpan(text, now)
	if ok {
		return span.From, nil
	}
	const examples = "a date such as 2026-03-14 or May 4, an age such as 12h, 3d or 2w, or today or yesterday"
	return time.Time{}, fmt.Errorf("cannot read %q as a time: use %s", text, examples)
}

// ParseUntil reads the value of --until, and returns the first moment after it: a day or a month that is named counts in full.
func ParseUntil(text string, now time.Time) (time.Time, error) {
	start, err := ParseSince(text, now)
	span, ok := namedSpan(text, now)
	if ok && span.From.Equal(start) {
		return span.To, nil
	}
	return start, err
}

func timestamp(text string, zone *time.Location) (time.Time, bool) {
	text = strings.Replace(text, " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		t, err := time.ParseInLocation(layout, text, zone)
		if err == nil && t.Year() >= 1700 && t.Year() < 2200 {
			return t, true
		}
	}
	return time.Time{}, false
}

// age reads "3d", "2 weeks ago" and "an hour ago".
func age(text string, now time.Time) (time.Time, bool) {
	text = strings.TrimSuffix(text, " ago")
	article, rest, ok := strings.Cut(text, " ")
	if ok && (article == "a" || article == "an") {
		text = "1" + rest
	}
	unit := strings.TrimLeft(text, "0123456789")
	n, err := strconv.Atoi(strings.TrimSuffix(text, unit))
	if err != nil || n >= 3000 {
		return time.Time{}, false
	}
	switch strings.TrimSuffix(strings.TrimSpace(unit), "s") {
	case "m", "min", "minute":
		return now.Add(-time.Duration(n) * time.Minute), true
	case "h", "hr", "hour":
		return now.Add(-time.Duration(n) * time.Hour), true
	case "d", "day":
		return now.AddDate(0, 0, -n), true
	case "w", "wk", "week":
		return now.AddDate(0, 0, -7*n), true
	case "mo", "month":
		return now.AddDate(0, -n, 0), true
	case "y", "yr", "year":
		return now.AddDate(-min(n, 300), 0, 0), true
	}
	return time.Time{}, false
}

// namedSpan reads a date that is all of text. A weekday, month or year needs no "on" or "in" here.
func namedSpan(text string, now time.Time) (Span, bool) {
	var words []string
	for _, typed := range strings.Fields(strings.ReplaceAll(text, ",", " ")) {
		word := plainWord(typed)
		if word != "" && word != "the" {
			words = append(words, word)
		}
	}
	if len(words) > 2 && isWeekday(words[0]) { // as in "Monday, May 4th"
		words = words[1:]
	}
	phrase := strings.Join(words, " ")
	for _, lead := range []string{"", "on ", "in "} {
		span, ok := spanOf(lead+phrase, now)
		if ok && !span.From.IsZero() {
			return span, true
		}
	}
	for _, layout := range []string{"January", "Jan"} {
		named, err := time.Parse(layout, phrase)
		if err == nil {
			first := latest(named.Month(), 1, now)
			return Span{From: first, To: first.AddDate(0, 1, 0)}, true
		}
	}
	return Span{}, false
}

func isWeekday(word string) bool {
	_, long := time.Parse("Monday", word)
	_, short := time.Parse("Mon", word)
	return long == nil || short == nil
}

// Age says how long ago something was, in few characters.
func Age(then, now time.Time) string {
	d := now.Sub(then)
	switch {
	case d < time.Minute:
		return "just now"
	case d < time.Hour:
		return fmt.Sprintf("%dm ago", int(d.Minutes()))
	case d < day:
		return fmt.Sprintf("%dh ago", int(d.Hours()))
	case d < 60*day:
		return fmt.Sprintf("%dd ago", int(d/day))
	case d < 730*day:
		return fmt.Sprintf("%dmo ago", int(d/(30*day)))
	default:
		return fmt.Sprintf("%dy ago", int(d/(365*day)))
	}
}
