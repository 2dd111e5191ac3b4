package hook

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/goccy/go-json"

	"carryover/src/internal/transcript"
)

// MaxPayload is the most that a hook reads, in bytes.
const MaxPayload = 16 << 20

// payload holds the fields of every event that are used.
type payload struct {
	Session      string           `json:"session_id"`
	Agent        string           `json:"agent_id"`
	Transcript   string           `json:"transcript_path"`
	Cwd          string           `json:"cwd"`
	Source       string           `json:"source"`
	Prompt       string           `json:"prompt"`
	Instructions string           `json:"custom_instructions"`
	Tool         string           `json:"tool_name"`
	CallID       string           `json:"tool_use_id"`
	Input        transcript.Input `json:"tool_input"`
	Response     response         `json:"tool_response"`
	Error        string           `json:"error"`
	Interrupt    bool             `json:"is_interrupt"`
}

type response struct {
	Stdout       string `json:"stdout"`
	Stderr       string `json:"stderr"`
	Interrupted  bool   `json:"interrupted"`
	BackgroundID string `json:"backgroundTaskId"`
	Excused      string `json:"returnCodeInterpretation"`
	ExitCode     int    `json:"exit_code"`
}

// readPayload returns as soon as it has a whole object, so an input that is
// left open costs nothing. Errors never quote the input, which may hold anything.
func readPayload(in io.Reader) (p payload, err error) {
	data := make([]byte, 0, 4096)
	for {
		if len(data) == cap(data) {
			data = slices.Grow(data, len(data))
		}
		n, err := in.Read(data[len(data):cap(data)])
		data = data[:len(data)+n]
		ended := errors.Is(err, io.EOF)
		object := bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\xef\xbb\xbf")))
		switch {
		case err != nil && !ended:
			return p, err
		case len(data) > MaxPayload:
			return p, fmt.Errorf("the payload is larger than %d MB", MaxPayload>>20)
		case len(object) > 0 && object[0] != '{':
			return p, errors.New("the payload is not a JSON object")
		case bytes.HasSuffix(object, []byte("}")) && transcript.Decode(object, &p):
			return p, nil
		case ended && len(object) == 0:
			return p, errors.New("the payload is empty")
		case ended:
			return p, errors.New("the payload is not valid JSON")
		}
	}
}

// answer is all that a hook ever says. It has no way to block or to decide a permission.
type answer struct {
	Message  string    `json:"systemMessage,omitempty"`
	Specific *specific `json:"hookSpecificOutput,omitempty"`
}

type specific struct {
	Event   string `json:"hookEventName"`
	Context string `json:"additionalContext"`
}

func (a answer) write(out io.Writer) {
	if a != (answer{}) {
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(a) // if the client has gone, nobody is left to tell
	}
}
