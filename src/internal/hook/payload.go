package hook

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"carryover/src/internal/agent"
)

// MaxPayload is the most that a hook reads, in bytes.
const MaxPayload = 16 << 20

// readPayload returns as soon as it has a whole object, so an input that is
// left open costs nothing. Errors never quote the input, which may hold anything.
func (c *call) readPayload(in io.Reader) error {
	data := make([]byte, 0, 4096)
	for {
		if len(data) == cap(data) {
			data = slices.Grow(data, len(data))
		}
		n, err := in.Read(data[len(data):cap(data)])
		data = data[:len(data)+n]
		ended := errors.Is(err, io.EOF)
		object := bytes.TrimSpace(bytes.TrimPrefix(data, []byte(agent.ByteOrderMark)))
		switch {
		case err != nil && !ended:
			return err
		case len(data) > MaxPayload:
			return fmt.Errorf("the payload is larger than %d MB", MaxPayload>>20)
		case len(object) > 0 && object[0] != '{':
			return errors.New("the payload is not a JSON object")
		case bytes.HasSuffix(object, []byte("}")) && c.decode(object):
			return nil
		case ended && len(object) == 0:
			return errors.New("the payload is empty")
		case ended:
			return errors.New("the payload is not valid JSON")
		}
	}
}

// decode fills the request from a payload, and reports whether that is whole.
func (c *call) decode(object []byte) bool {
	var payload agent.Payload
	if !agent.Decode(object, &payload) {
		return false
	}
	c.Request = c.adapter.Request(c.env, c.name, payload)
	return true
}
