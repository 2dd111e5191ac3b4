package transcript

import "strings"

// result is the client's structured copy of a tool's result.
type result struct {
	Interrupted  bool              `json:"interrupted"`
	BackgroundID string            `json:"backgroundTaskId"`
	Exit         string            `json:"returnCodeInterpretation"`
	Answers      map[string]string `json:"answers"`
	Task         struct {
		ID string `json:"id"`
	} `json:"task"`
}

// feedbackLeads are the words with which clients introduce what the user said
// when rejecting a call.
var feedbackLeads = []string{"the user said:", "reason for the rejection:"}

func (c *Call) finish(b block, r result) {
	c.Failed = b.IsError
	if !b.IsError && c.Name != "Bash" && c.Name != "AskUserQuestion" && c.Name != "TaskCreate" {
		return
	}
	text := textOf(b.Content)
	// Only the client's own error can open with these words: a command's
	// failure opens with its exit code.
	if b.IsError && hasPrefix(text, "The user doesn't want to proceed", "The user doesn't want to take this action") {
		c.Rejected = true
		for _, lead := range feedbackLeads {
			if _, said, ok := strings.Cut(text, lead); ok {
				said, _, _ = strings.Cut(said, "\n\nNote: The user's next message")
				c.Feedback = Typed(said)
				break
			}
		}
		return
	}
	switch c.Name {
	case "Bash":
		c.Output = withoutTags(withoutTags(text, "system-reminder"), injectedTag)
		// The client excuses some non-zero exits, such as grep's, and says so here.
		c.Failed = c.Failed || r.Exit != ""
		c.Unfinished = r.Interrupted || r.BackgroundID != "" || c.Input.Background ||
			hasPrefix(text, "[Request interrupted", "Command running in background", "<tool_use_error>", "Permission to use")
	case "TaskCreate":
		if c.TaskID = r.Task.ID; c.TaskID == "" {
			c.TaskID, _, _ = strings.Cut(strings.TrimPrefix(text, "Task #"), " ")
		}
	case "AskUserQuestion":
		for _, q := range c.Input.Questions {
			choice := r.Answers[q.Question]
			if _, after, ok := strings.Cut(text, `"`+q.Question+`"="`); ok && choice == "" {
				choice, _, _ = strings.Cut(after, `"`)
			}
			if choice != "" && !b.IsError {
				c.Answers = append(c.Answers, Answer{q.Question, choice})
			}
		}
	}
}
