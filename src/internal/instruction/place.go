package instruction

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// Places lists the sentences of a prompt that say where something is: a sibling
// checkout, a dashboard, a tracker or a document. outside reports whether a path lies outside the project.
func Places(prompt string, outside func(path string) bool) []string {
	var found []string
	for _, typed := range Typed(prompt) {
		sentence := typed.Text
		all := split(sentence)
		if len(all) > maxWords || strings.HasSuffix(sentence, "?") {
			continue
		}
		for i, w := range all {
			if isPlace(strings.Trim(w.typed, "`\"'()<>,;@"), outside) && locates(all[:i]) {
				start := slices.IndexFunc(all, func(w word) bool { return !in(smallTalk, w.plain) && w.plain != "fyi" })
				found = append(found, capitalised(strings.TrimRight(sentence[all[start].start:], ". ")))
				break
			}
		}
	}
	return found
}

func isPlace(text string, outside func(string) bool) bool {
	if strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://") {
		address, err := url.Parse(text)
		return err == nil && !isOneItem(address.Path)
	}
	temporary := strings.HasPrefix(text, "/tmp/") || strings.HasPrefix(text, "/var/") || strings.Contains(text, "/Downloads/")
	whole := strings.HasPrefix(text, "/") && strings.Count(text, "/") > 2 || len(text) > 3 && text[1:3] == `:\`
	return !temporary && (strings.HasPrefix(text, "../") || (whole || strings.HasPrefix(text, "~/")) && outside(text))
}

// isOneItem recognises the address of one PR, ticket, commit or run, which matters for a day.
func isOneItem(path string) bool {
	parts := strings.Split(path, "/")
	for i, part := range parts[:len(parts)-1] {
		listing := in(" pull pulls issue issues browse merge_requests commit runs jobs builds pipelines ", part)
		if listing && strings.ContainsFunc(parts[i+1], unicode.IsDigit) {
			return true
		}
	}
	return false
}

// locates reports whether the words before a place say that something is kept there.
func locates(before []word) bool {
	const (
		states = " is are lives live lies sits kept stored found find checked cloned hosted tracked located documented "
		things = " repo repository checkout dashboard dashboards board tracker docs documentation wiki runbook spec designs source " +
			"backend frontend "
	)
	if len(before) == 0 || holds(before, "error", "failing", "fails", "broken", "screenshot") {
		return false
	}
	near := before[max(0, len(before)-4):]
	last := before[len(before)-1]
	linked := in(" at in on under is are here ", last.plain) || last.endsPhrase()
	return linked && slices.ContainsFunc(near, func(w word) bool { return in(states, w.plain) || in(things, w.plain) })
}
