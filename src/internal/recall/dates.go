package recall

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Span is a stretch of time that a query names. A month named without its year
// has no From, and matches in every year.
type Span struct {
	From, To time.Time
	month    time.Month
	zone     *time.Location
}

const day = 24 * time.Hour

// nearness is 1 inside the span. It fades over the days after, when what
// happened is still talked about.
func (s Span) nearness(t time.Time) float64 {
	switch {
	case s.month != 0 && t.In(s.zone).Month() == s.month:
		return 0.7
	case s.From.IsZero() || t.Before(s.From.Add(-day)):
		return 0
	case t.Before(s.From):
		return 0.3
	case t.Before(s.To):
		return 1
	}
	return max(0, 0.7-0.07*t.Sub(s.To).Hours()/24)
}

// dateLayouts are the spellings that mean one thing everywhere, each with the
// months or days that it spans. Those with more words come first.
var dateLayouts = []struct {
	layout       string
	months, days int
}{
	{"2 January 2006", 0, 1}, {"January 2 2006", 0, 1}, {"2 Jan 2006", 0, 1}, {"Jan 2 2006", 0, 1},
	{"January 2006", 1, 0}, {"Jan 2006", 1, 0}, {"2 January", 0, 1}, {"January 2", 0, 1}, {"2 Jan", 0, 1}, {"Jan 2", 0, 1},
	{"2006-1-2", 0, 1}, {"2006/1/2", 0, 1}, {"2006-01", 1, 0}, {"in 2006", 12, 0},
}

// SpanIn finds a date in a query, in now's zone, and returns the rest of the query.
func SpanIn(query string, now time.Time) (Span, string) {
	var fields []string
	for field := range strings.FieldsFuncSeq(strings.ToLower(query), func(r rune) bool { return strings.ContainsRune(" \t\n,?!()", r) }) {
		field = strings.TrimSuffix(field, ".")
		if number := strings.TrimRight(field, "stndrh"); len(field)-len(number) == 2 && len(number) > 0 && strings.Trim(number, "0123456789") == "" {
			field = number // 1st, 22nd
		}
		if field != "of" && len(fields) < 200 {
			fields = append(fields, field)
		}
	}
	for length := 3; length >= 1; length-- {
		for i := 0; i+length <= len(fields); i++ {
			if span, ok := spanOf(strings.Join(fields[i:i+length], " "), now); ok {
				return span, without(query, fields[i:i+length])
			}
		}
	}
	return Span{}, query
}

func without(query string, date []string) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(query), func(field string) bool {
		return slices.Contains(date, strings.Trim(strings.ToLower(field), ",?!()."))
	}), " ")
}

func spanOf(phrase string, now time.Time) (Span, bool) {
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
	days := func(from, to int) (Span, bool) {
		return Span{From: today.AddDate(0, 0, from), To: today.AddDate(0, 0, to)}, true
	}
	monday, first := -(int(now.Weekday())+6)%7, today.AddDate(0, 0, 1-now.Day())
	switch phrase {
	case "today":
		return days(0, 1)
	case "yesterday":
		return days(-1, 0)
	case "this week":
		return days(monday, 1)
	case "last week":
		return days(monday-7, monday)
	case "this month":
		return days(1-now.Day(), 1)
	case "last month":
		return Span{From: first.AddDate(0, -1, 0), To: first}, true
	}
	for back := 1; back <= 7; back++ {
		if name := strings.ToLower(today.AddDate(0, 0, -back).Weekday().String()); phrase == "on "+name || phrase == "last "+name {
			return days(-back, 1-back)
		}
	}
	if count, ok := strings.CutSuffix(phrase, " days ago"); ok {
		if n, err := strconv.Atoi(count); err == nil && n > 0 && n < 10_000 {
			return days(-n, 1-n)
		}
	}
	for _, l := range dateLayouts {
		from, err := time.ParseInLocation(l.layout, phrase, now.Location())
		if err == nil && from.Year() == 0 { // the last such day
			if from = from.AddDate(now.Year(), 0, 0); from.After(now) {
				from = from.AddDate(-1, 0, 0)
			}
		}
		if err == nil && from.Year() >= 1970 && from.Year() < 2200 {
			return Span{From: from, To: from.AddDate(0, l.months, l.days)}, true
		}
	}
	if named, err := time.Parse("in January", phrase); err == nil {
		return Span{month: named.Month(), zone: now.Location()}, true
	}
	return Span{}, false
}

// ParseSince reads the value of --since. Days are the user's own, in now's zone.
func ParseSince(text string, now time.Time) (time.Time, error) {
	text = strings.TrimSpace(text)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02 15:04:05", "2006-01-02T15:04", "2006-01-02 15:04"} {
		if t, err := time.ParseInLocation(layout, text, now.Location()); err == nil && t.Year() >= 1700 && t.Year() < 2200 {
			return t, nil
		}
	}
	lower := strings.TrimSuffix(strings.ToLower(text), " ago")
	unit := strings.TrimLeft(lower, "0123456789")
	if n, err := strconv.Atoi(strings.TrimSuffix(lower, unit)); err == nil && n < 3000 {
		switch strings.TrimSuffix(strings.TrimSpace(unit), "s") {
		case "m", "min", "minute":
			return now.Add(-time.Duration(n) * time.Minute), nil
		case "h", "hour":
			return now.Add(-time.Duration(n) * time.Hour), nil
		case "d", "day":
			return now.AddDate(0, 0, -n), nil
		case "w", "week":
			return now.AddDate(0, 0, -7*n), nil
		case "mo", "month":
			return now.AddDate(0, -n, 0), nil
		case "y", "year":
			return now.AddDate(-min(n, 300), 0, 0), nil
		}
	}
	for _, lead := range []string{"", "on "} {
		if span, rest := SpanIn(lead+text, now); !span.From.IsZero() && rest == "" {
			return span.From, nil
		}
	}
	return time.Time{}, fmt.Errorf("cannot read %q as a time: use a date such as 2026-03-14, an age such as 12h, 3d or 2w, or today or yesterday", text)
}
