// Package textfile reads files as people save them and replaces files atomically.
package textfile

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/goccy/go-json"
	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrNotUTF8 says that a text is in another encoding. Which one cannot be told
// from its bytes, so it is not guessed.
var ErrNotUTF8 = errors.New("it is not UTF-8 text (it may be Windows-1252 or another old encoding); save it as UTF-8")

// Reader drops a byte order mark, and turns the UTF-16 that one announces into UTF-8.
func Reader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Check returns ErrNotUTF8 unless line is text. A NUL byte is valid UTF-8, but
// it is the sign of a binary file or of UTF-16 without a byte order mark.
func Check(line []byte) error {
	if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
		return ErrNotUTF8
	}
	return nil
}

// Lines scans r by lines of at most limit bytes, which may end in LF, CRLF or
// CR. The caller should Check each.
func Lines(r io.Reader, limit int) *bufio.Scanner {
	lines := bufio.NewScanner(Reader(r))
	lines.Buffer(nil, limit)
	lines.Split(splitLines)
	return lines
}

func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexAny(data, "\r\n")
	endsInLoneCR := end >= 0 && end+1 < len(data) && data[end] == '\r' && data[end+1] != '\n'
	if endsInLoneCR {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// Decode turns a file's bytes into UTF-8 with LF line ends. If they are in
// another encoding, the error wraps ErrNotUTF8 and names the first such line.
// The text is returned even then, with U+FFFD for what could not be read.
func Decode(raw []byte) (string, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil {
		return "", fmt.Errorf("decode the text: %w", err)
	}
	text := strings.ReplaceAll(string(decoded), "\r\n", "\n")
	text = strings.ReplaceAll(text, "\r", "\n")
	if Check(decoded) == nil {
		return text, nil
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if Check([]byte(line)) != nil {
			break
		}
	}
	return strings.ToValidUTF8(text, "\uFFFD"), fmt.Errorf("line %d: %w", number, ErrNotUTF8)
}

// Read is Decode for the regular file at path. One over limit bytes is refused unread.
func Read(path string, limit int64) (string, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is not a regular file", path)
	case info.Size() > limit:
		return "", fmt.Errorf("%s has %d bytes, and the limit is %d", path, info.Size(), limit)
	}
	raw, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	text, err := Decode(raw)
	if err != nil {
		return text, fmt.Errorf("%s, %w", path, err)
	}
	return text, nil
}

// Head returns the first bytes of a file's text, from which its format can be told.
func Head(path string, size int64) ([]byte, error) { return readStart(path, size, Reader) }

// Start returns the first bytes of a file as they are.
func Start(path string, size int64) ([]byte, error) {
	return readStart(path, size, func(raw io.Reader) io.Reader { return raw })
}

func readStart(path string, size int64, decode func(io.Reader) io.Reader) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(decode(file), size))
}

// Exists is false only if a file is known not to be there.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// ReadJSON decodes a file that a program wrote, and reports whether it could.
func ReadJSON(path string, into any) bool {
	content, err := os.ReadFile(path)
	return err == nil && json.Unmarshal(content, into) == nil
}

// WriteJSON is Write for a value.
func WriteJSON(path string, value any) error {
	content, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("encode %s: %w", path, err)
	}
	return Write(path, content)
}

// Remove removes a file, if it is there.
func Remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Lock takes the lock at path, trying at least once and then until ctx ends. The system releases it if the process is killed.
func Lock(ctx context.Context, path string) (io.Closer, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(path)
	if ctx.Done() == nil {
		return lock, lock.Lock()
	}
	locked, err := lock.TryLock()
	if !locked && err == nil {
		_, err = lock.TryLockContext(ctx, 5*time.Millisecond)
	}
	return lock, err
}

// Write replaces the file at path in one step. A new file, and any new folder
// above it, is private to the user; an existing file keeps its permissions.
func Write(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(content))
}

// Frontmatter parts a Markdown text into the YAML between its two lines of ---
// and the body after them. The first of those must be the text's first line.
// Without both, the whole text is the body.
func Frontmatter(text string) (header, body string, found bool) {
	first, rest, _ := strings.Cut(text, "\n")
	if !isFence(first) {
		return "", text, false
	}
	end := 0
	for line := range strings.Lines(rest) {
		if isFence(line) {
			return rest[:end], rest[end+len(line):], true
		}
		end += len(line)
	}
	return "", text, false
}

func isFence(line string) bool { return strings.TrimRight(line, " \t\u00a0\n") == "---" }
