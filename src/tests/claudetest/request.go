package claudetest

import (
	"net/http"
	"strings"

	"github.com/goccy/go-json"
)

// Request is one call of the Messages API.
type Request struct {
	Model    string  `json:"model"`
	System   Content `json:"system"`
	Messages []struct {
		Content Content `json:"content"`
	} `json:"messages"`
	Tools []struct {
		Name string `json:"name"`
	} `json:"tools"`

	Header http.Header `json:"-"`
	Body   string      `json:"-"`
}

// Text is what the model is given to read: the system prompt and every message,
// with tool results but without the arguments of tool calls.
func (r Request) Text() string {
	parts := []string{string(r.System)}
	for _, message := range r.Messages {
		parts = append(parts, string(message.Content))
	}
	return strings.Join(parts, "\n")
}

// Content is the text of a string or of a list of blocks; the API takes both.
type Content string

// UnmarshalJSON flattens blocks, and the blocks inside tool results.
func (c *Content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(c))
	}
	var blocks []struct {
		Text    Content `json:"text"`
		Content Content `json:"content"`
	}
	err := json.Unmarshal(data, &blocks)
	for _, block := range blocks {
		*c += block.Text + block.Content + "\n"
	}
	return err
}
