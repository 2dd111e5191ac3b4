package model

import (
	"bytes"
	"encoding/json"
	"errors"
)

var errEmpty = &Error{Cause: "the model's answer was empty", Next: "choose another summarizer.model", BadAnswer: true}

// object is the JSON object in a model's text, or says why there is none.
func object(text string) ([]byte, error) {
	raw := withoutThoughts([]byte(text))
	found := LongestObject(raw)
	switch {
	case found != nil:
		return found, nil
	case len(bytes.TrimSpace(raw)) == 0:
		return nil, errEmpty
	case !bytes.ContainsRune(raw, '{'):
		return nil, BadAnswer("the model answered in prose instead of JSON, as it does when it refuses")
	}
	return nil, BadAnswer("the model answered with broken JSON")
}

func withoutThoughts(text []byte) []byte {
	_, answer, thought := bytes.Cut(text, []byte("</think>"))
	if thought && !json.Valid(text) {
		return answer
	}
	return text
}

// LongestObject finds a JSON object among code fences and prose, which models add whatever they are told.
// It is nil if there is none, or if a broken one is longer.
func LongestObject(text []byte) (longest []byte) {
	most := 0
	for {
		start := bytes.IndexByte(text, '{')
		if start < 0 {
			return longest
		}
		text = text[start:]
		var found json.RawMessage
		err := json.NewDecoder(bytes.NewReader(text)).Decode(&found)
		length := len(found)
		if broken, isBroken := errors.AsType[*json.SyntaxError](err); isBroken {
			length = int(broken.Offset) - 1
		} else if err != nil { // it is cut off
			length = len(text)
		}
		if length > most {
			longest, most = found, length
		}
		text = text[max(1, length):]
	}
}
