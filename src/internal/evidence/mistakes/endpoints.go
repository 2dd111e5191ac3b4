package mistakes

import (
	"slices"
	"strings"

	"carryover/src/internal/memory"
	"carryover/src/internal/shell"
)

// The marks that tell an endpoint among a command's traits, and whether data is sent to it.
const (
	fetching = "from:"
	sending  = "to:"
)

func endpoint(u shell.Use) string {
	if u.Route == "" {
		return ""
	}
	sends := slices.ContainsFunc(u.Arguments, func(word string) bool {
		withBody := strings.HasSuffix(u.Name, " api") && slices.Contains([]string{"-f", "-F", "--field", "--raw-field", "--input"}, word)
		return withBody || word == "-d" || strings.HasPrefix(word, "--data") || containsAny(word, "POST", "PUT", "PATCH")
	})
	if sends {
		return sending + u.Route
	}
	return fetching + u.Route
}

func isEndpoint(trait string) bool {
	return strings.HasPrefix(trait, fetching) || strings.HasPrefix(trait, sending)
}

// wrongEndpoint words a request for which there is no such address.
func (f failure) wrongEndpoint() (account, bool) {
	text := code(f.use.Name, f.use.Route) + " fails here " + f.quotedError() + "."
	return account{Text: text, Certainty: uncured, With: []string{endpoint(f.use)}}, containsAny(f.Complaint.Line, "404", "405")
}

// withRightEndpoint adds to the account of a wrong endpoint the one like it that has worked, in whichever session.
func withRightEndpoint(a account, successes []memory.Observation) account {
	if a.Certainty != uncured || len(a.With) != 1 || !isEndpoint(a.With[0]) {
		return a
	}
	wrong := strings.Split(a.With[0], "/")
	var right []string
	for _, success := range successes {
		for trait := range strings.FieldsSeq(success.Text) {
			parts := strings.Split(trait, "/")
			sameEnd := parts[len(parts)-1] == wrong[len(wrong)-1]
			if (oneMore(parts, wrong) || oneMore(wrong, parts)) && (right == nil || sameEnd) {
				right = parts
			}
		}
	}
	if right != nil {
		_, route, _ := strings.Cut(strings.Join(right, "/"), ":")
		a.Text = strings.TrimSuffix(a.Text, ".") + "; the endpoint " + code(route) + " works."
		a.Certainty = certain
	}
	return a
}

// oneMore reports whether a route is another with one part put in after its first.
func oneMore(longer, shorter []string) bool {
	for i := 1; i < len(longer) && len(longer) == len(shorter)+1; i++ {
		if slices.Equal(slices.Concat(longer[:i], longer[i+1:]), shorter) {
			return true
		}
	}
	return false
}
