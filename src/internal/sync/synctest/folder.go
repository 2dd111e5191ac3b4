package synctest

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// Files lists every batch in a folder remote.
func Files(folder string) []string {
	files, _ := filepath.Glob(filepath.Join(folder, "carryover-sync", "*", "*"))
	return files
}

// Text is all that somebody without a key could read in a folder remote.
func Text(folder string) string {
	var text strings.Builder
	for _, file := range Files(folder) {
		content, _ := os.ReadFile(file)
		text.WriteString(Unzipped(content))
	}
	return text.String()
}

// Unzipped is as much of a batch as can be unzipped, or else its bytes.
func Unzipped(content []byte) string {
	unzipper, err := gzip.NewReader(bytes.NewReader(content))
	if err != nil {
		return string(content)
	}
	text, _ := io.ReadAll(unzipper)
	return string(text)
}
