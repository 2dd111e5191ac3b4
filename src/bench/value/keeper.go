package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"carryover/src/bench/drive"
)

const noChanges = `{"changes":[]}`

// answer is what a model said to the Nth request after a session. Text holds one that was not JSON.
type answer struct {
	After string          `json:"after"`
	N     int             `json:"n"`
	JSON  json.RawMessage `json:"answer,omitempty"`
	Text  string          `json:"text,omitempty"`
}

// keeper plays the model's part, from recorded answers or by asking through files.
type keeper struct {
	path    string
	answers []answer
	// askIn is the folder in which to ask for what is not recorded, or "".
	askIn string

	calls, unanswered, unusable, tokens, kept int
	dropped                                   []string
}

// learn answers requests until none waits. An unusable answer is asked for once more; after that, or with
// no answer, the request gets no changes, so that it does not hold up the later ones.
func (k *keeper) learn(c *client, after string) {
	var complaint, answered string
	for n := 1; ; n++ {
		request := string(c.Run("learn", "--next").Stdout)
		if strings.TrimSpace(request) == "" {
			return
		}
		if request == answered {
			drive.Failf("learn --next repeats a request that was answered")
		}
		shown := c.show(complaint + request)
		text, found := k.answerTo(shown, after, n)
		k.calls++
		k.tokens += tokens(shown) + tokens(text)
		if found {
			refusal := k.apply(c, after, text)
			if refusal == "" {
				complaint, answered = "", request
				continue
			}
			k.unusable++
			if complaint == "" {
				complaint = "Your last answer could not be used: " + refusal + "\n\n"
				continue
			}
		}
		k.unanswered++
		if k.apply(c, after, noChanges) != "" {
			return
		}
		complaint, answered = "", request
	}
}

// apply hands an answer to the product, and returns its reason if it cannot use it.
func (k *keeper) apply(c *client, after, text string) (refusal string) {
	result, err := c.Exec([]byte(c.unshow(text)), c.Binary, "learn", "--apply", "-")
	said := c.show(string(result.Stdout) + string(result.Stderr))
	var exit *exec.ExitError
	if errors.As(err, &exit) && exit.ExitCode() == 1 {
		return strings.TrimSpace(said + "(exit 1)")
	}
	drive.Check(err)
	kept := countChanges(text)
	for line := range strings.Lines(said) {
		if strings.HasPrefix(line, "Dropped") {
			k.dropped = append(k.dropped, after+"\t"+strings.TrimSpace(line))
			kept--
		}
	}
	k.kept += max(kept, 0)
	return ""
}

// countChanges reads past any prose or fence before the answer's object.
func countChanges(text string) int {
	var parsed struct{ Changes []json.RawMessage }
	_, object, _ := strings.Cut(text, "{")
	_ = json.NewDecoder(strings.NewReader("{" + object)).Decode(&parsed) // what cannot be read has no changes
	return len(parsed.Changes)
}

func (k *keeper) answerTo(request, after string, n int) (text string, found bool) {
	i := slices.IndexFunc(k.answers, func(a answer) bool { return a.After == after && a.N == n })
	if i >= 0 {
		return string(k.answers[i].JSON) + k.answers[i].Text, true
	}
	if k.askIn == "" {
		return "", false
	}
	k.ask(request, answer{After: after, N: n})
	return k.answerTo(request, after, n)
}

// ask waits for an answer and records it. The request is removed before the answer, so whoever sees
// their answer gone knows that any request is a new one.
func (k *keeper) ask(request string, a answer) {
	requestPath := filepath.Join(k.askIn, "request.txt")
	answerPath := filepath.Join(k.askIn, "answer.json")
	// A stopped run may have left an answer, which is good only for the same request.
	if left, _ := os.ReadFile(requestPath); string(left) != request {
		drive.Check(os.RemoveAll(answerPath))
	}
	drive.Write(requestPath, request)
	data, err := os.ReadFile(answerPath)
	for errors.Is(err, fs.ErrNotExist) {
		time.Sleep(100 * time.Millisecond)
		data, err = os.ReadFile(answerPath)
	}
	drive.Check(err)
	// It is compacted, so that it counts the same tokens now as in a replay.
	var compact bytes.Buffer
	if json.Compact(&compact, data) == nil {
		a.JSON = compact.Bytes()
	} else {
		a.Text = string(data)
	}
	k.answers = append(k.answers, a)
	drive.WriteLines(k.path, k.answers)
	drive.Check(errors.Join(os.Remove(requestPath), os.Remove(answerPath)))
}

// tokens estimates a token as four bytes of ASCII or one other character.
func tokens(text string) int {
	quarters := 0
	for _, r := range text {
		if r < utf8.RuneSelf {
			quarters++
		} else {
			quarters += 4
		}
	}
	return (quarters + 3) / 4
}
