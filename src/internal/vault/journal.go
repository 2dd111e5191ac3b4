package vault

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/textfile"
	"carryover/src/internal/secret"
)

const (
	journalFolder = "journal"
	journalTag    = "type/log"
	journalWait   = 5 * time.Second
	markOpening   = "<!-- carryover "
	markClosing   = " -->"
	newDay        = "---\nsummary: Claude Code sessions on %s.\ntags:\n  - scope/global\n  - %s\n---\n\n"
)

// Entry is what the journal records of one session.
type Entry struct {
	// Key tells this ending of a session from any other. An entry whose key is
	// in the day's file already is not written again.
	Key string
	// At is when the session ended, in the user's time zone.
	At      time.Time
	Project string
	// Account is the session in one line, if there is one.
	Account string
	// Session is the one that Account tells of. Only a hash of it is written.
	Session string
	// Notes are the paths, inside the vault, of the notes that it wrote.
	Notes []string
}

// JournalPath is the journal's file for the day of at, in at's time zone.
func JournalPath(at time.Time) string {
	return journalFolder + "/" + at.Format(time.DateOnly) + ".md"
}

// IsJournal reports whether a path lies in the journal.
func IsJournal(path string) bool {
	folder, _, found := strings.Cut(path, "/")
	return found && strings.EqualFold(folder, journalFolder)
}

// Append adds an entry to the end of the day's journal, in one write. Bytes
// that are there already stay as they are.
func (v Vault) Append(e Entry) error {
	file := v.Abs(JournalPath(e.At))
	// Not MkdirAll: a vault that has been moved or unmounted must not reappear.
	err := os.Mkdir(filepath.Dir(file), 0o755)
	if err != nil && !os.IsExist(err) {
		return fmt.Errorf("make the journal's folder: %w", err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), journalWait)
	defer cancel()
	lock, err := v.Lock(ctx, "journal")
	if err != nil {
		return fmt.Errorf("waiting to write %s: %w", file, err)
	}
	defer lock.Close()

	f, err := os.OpenFile(file, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return fmt.Errorf("open the journal: %w", err)
	}
	addition, err := e.after(f)
	if err == nil {
		_, err = f.Write(addition)
	}
	return errors.Join(err, f.Close())
}

// Lock takes the vault's lock of that name, as textfile.Lock does.
func (v Vault) Lock(ctx context.Context, name string) (io.Closer, error) {
	return textfile.Lock(ctx, filepath.Join(v.DataDir, name+".lock"))
}

// after is the entry as it must follow the file's content: in its line ends
// and encoding, and after a blank line.
func (e Entry) after(f *os.File) ([]byte, error) {
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil, errors.Join(err, fmt.Errorf("%s is not a regular file", f.Name()))
	}
	raw, err := io.ReadAll(f)
	if err != nil {
		return nil, err
	}
	existing, _ := textfile.Decode(raw) // the marks are ASCII, which any encoding keeps
	if e.Key != "" && strings.Contains(existing, markOpening+memory.NewID(e.Key)) {
		return nil, nil
	}
	text := e.markdown()
	switch {
	case existing == "":
		text = fmt.Sprintf(newDay, e.At.Format(time.DateOnly), journalTag) + text
	case !strings.HasSuffix(existing, "\n"):
		text = "\n\n" + text
	case !strings.HasSuffix(existing, "\n\n"):
		text = "\n" + text
	}
	if bytes.Contains(raw, []byte("\r\n")) || bytes.Contains(raw, []byte("\r\x00\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	switch string(raw[:min(len(raw), 2)]) {
	case "\xff\xfe":
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().Bytes([]byte(text))
	case "\xfe\xff":
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder().Bytes([]byte(text))
	}
	return []byte(text), nil
}

func (e Entry) mark() string {
	if e.Session == "" {
		return markOpening + memory.NewID(e.Key) + markClosing
	}
	return markOpening + memory.NewID(e.Key) + " " + memory.NewID(e.Session) + markClosing
}

// Accounts lists the journal's files that tell of any of these sessions.
func (v Vault) Accounts(sessions []string) (files []string) {
	wanted := map[string]bool{}
	for _, session := range sessions {
		if session != "" {
			wanted[memory.NewID(session)] = true
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	return v.daysWith(func(_, session string) bool { return wanted[session] })
}

// HasEntry reports whether any day's journal has an entry with that key.
func (v Vault) HasEntry(key string) bool {
	wanted := memory.NewID(key)
	return len(v.daysWith(func(key, _ string) bool { return key == wanted })) > 0
}

// daysWith lists the journal's files in which an entry's mark is wanted, by its two hashes.
func (v Vault) daysWith(wanted func(key, session string) bool) (files []string) {
	days, _ := os.ReadDir(v.Abs(journalFolder)) // there may be no journal
	for _, day := range days {
		file := v.Abs(path.Join(journalFolder, day.Name()))
		text, _ := textfile.Read(file, MaxNoteBytes)
		for _, rest := range strings.Split(text, markOpening)[1:] {
			mark, _, _ := strings.Cut(rest, markClosing)
			key, session, _ := strings.Cut(mark, " ")
			if wanted(key, session) {
				files = append(files, file)
				break
			}
		}
	}
	return files
}

func (e Entry) markdown() string {
	var b strings.Builder
	fmt.Fprintf(&b, "## %s UTC · %s\n", e.At.UTC().Format("2006-01-02 15:04"), literal(e.Project))
	account := literal(e.Account)
	if account != "" {
		fmt.Fprintf(&b, "- Session: %s\n", account)
	}
	var links []string
	for _, note := range slices.Compact(slices.Sorted(slices.Values(e.Notes))) {
		links = append(links, linkTo(note))
	}
	if len(links) == 0 {
		links = []string{"none"}
	}
	fmt.Fprintf(&b, "- Notes: %s\n%s\n", strings.Join(links, ", "), e.mark())
	return b.String()
}

// literal makes one line of text that cannot turn into a link, tag or markup.
func literal(text string) string {
	text = memory.Clip(memory.OneLine(secret.Redact(text)), maxSummary)
	return strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "#", `\#`, "<", `\<`, "%%", `\%\%`).Replace(text)
}

// linkTo links by path, since names can repeat. A wikilink cannot hold some
// of the characters that a file name can.
func linkTo(note string) string {
	stem := strings.TrimSuffix(note, path.Ext(note))
	if strings.ContainsAny(stem, "[]|#^\\\n\r") {
		return fmt.Sprintf("[%s](<%s>)", literal(Title(note)), (&url.URL{Path: note}).EscapedPath())
	}
	return "[[" + stem + "]]"
}
