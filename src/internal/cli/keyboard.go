package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"
)

// keyboard reads a person's answers: single keys at a terminal, and otherwise one to a line.
// Its methods return io.EOF when the person wants to stop.
type keyboard interface {
	key(prompt string) (rune, error)
	// line lets them rewrite a text.
	line(prompt, text string) (string, error)
}

func (a *app) keyboard() keyboard {
	if isTerminal(a.stdin) {
		return terminalKeyboard{in: a.stdin.(*os.File), out: a.stdout}
	}
	return pipedKeyboard{in: bufio.NewReader(a.stdin), out: a.stdout}
}

type terminalKeyboard struct {
	in  *os.File
	out io.Writer
}

// raw runs read with each key passed on as it is pressed.
func (k terminalKeyboard) raw(read func() error) error {
	before, err := term.MakeRaw(int(k.in.Fd()))
	if err != nil {
		return fmt.Errorf("set up the terminal: %w", err)
	}
	defer term.Restore(int(k.in.Fd()), before) //nolint:errcheck // the terminal has gone
	return read()
}

func (k terminalKeyboard) key(prompt string) (rune, error) {
	const ctrlC, ctrlD = 3, 4
	// An arrow key is several bytes, whose last is a letter. They arrive together, and only the first counts.
	pressed := make([]byte, 16)
	err := k.raw(func() error {
		fmt.Fprint(k.out, prompt)
		_, err := k.in.Read(pressed)
		return err
	})
	fmt.Fprintln(k.out)
	if pressed[0] == ctrlC || pressed[0] == ctrlD {
		return 0, io.EOF
	}
	return unicode.ToLower(rune(pressed[0])), err
}

func (k terminalKeyboard) line(prompt, text string) (typed string, err error) {
	err = k.raw(func() error {
		// The text goes in as if it had been typed, which leaves the cursor at its end.
		editor := term.NewTerminal(struct {
			io.Reader
			io.Writer
		}{io.MultiReader(strings.NewReader(text), k.in), k.out}, prompt)
		width, height, _ := term.GetSize(int(k.in.Fd()))
		if width > 0 {
			_ = editor.SetSize(width, height) // nothing is drawn yet, so nothing can fail
		}
		typed, err = editor.ReadLine()
		return err
	})
	return typed, err
}

type pipedKeyboard struct {
	in  *bufio.Reader
	out io.Writer
}

func (k pipedKeyboard) key(prompt string) (rune, error) {
	answer, err := k.line(prompt, "")
	return unicode.ToLower(rune((answer + "\r")[0])), err
}

func (k pipedKeyboard) line(prompt, _ string) (string, error) {
	fmt.Fprintln(k.out, prompt)
	answer, err := k.in.ReadString('\n')
	if answer != "" {
		err = nil // the last line may have no end
	}
	return strings.TrimSpace(answer), err
}
