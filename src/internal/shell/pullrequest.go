package shell

import (
	"slices"
	"strings"
)

// A PullRequest is a pull or merge request that a run opened.
type PullRequest struct{ URL, Title, Body string }

// Opened returns the request that `gh pr create` or `glab mr create` made. The address in the output is the proof.
func (l Line) Opened(r Run) (PullRequest, bool) {
	if l.script == nil || r.Failed {
		return PullRequest{}, false
	}
	at := slices.IndexFunc(l.script.steps, (*step).opensRequest)
	if at < 0 {
		return PullRequest{}, false
	}
	var request PullRequest
	for row := range strings.Lines(r.Output[:min(len(r.Output), maxOutput)]) {
		if isRequestURL(strings.TrimSpace(row)) {
			request.URL = strings.TrimSpace(row)
		}
	}
	st := l.script.steps[at]
	request.Title = st.textOption("--title", "-t")
	request.Body = st.textOption("--body", "-b", "--description")
	return request, request.URL != ""
}

func (st *step) opensRequest() bool {
	if st.program != "gh" && st.program != "glab" {
		return false
	}
	noun := valueAt(st.args(), 0)
	return (noun == "pr" || noun == "mr") && valueAt(st.args(), 1) == "create"
}

func isRequestURL(text string) bool {
	page := strings.TrimRight(text, "0123456789")
	if page == text || !strings.HasPrefix(text, "http") || strings.Contains(text, " ") {
		return false
	}
	return strings.HasSuffix(page, "/pull/") || strings.HasSuffix(page, "/merge_requests/")
}

// textOption is the value of an option, which may be given as a here-document.
func (st *step) textOption(names ...string) string {
	for i := st.start; i < len(st.words); i++ {
		name, _, joined := strings.Cut(st.words[i].value, "=")
		switch {
		case !slices.Contains(names, name):
		case joined:
			return strings.TrimPrefix(st.textAt(i), name+"=")
		case i+1 < len(st.words):
			return st.textAt(i + 1)
		}
	}
	return ""
}
