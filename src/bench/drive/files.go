package drive

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
)

// ReadJSON reads a file of JSON.
func ReadJSON(path string, into any) {
	if err := json.Unmarshal(Must(os.ReadFile(path)), into); err != nil {
		Failf("read %s: %w", path, err)
	}
}

// ParseLines reads JSON Lines.
func ParseLines[T any](data []byte) (values []T) {
	for line := range bytes.Lines(bytes.TrimSpace(data)) {
		var value T
		Check(json.Unmarshal(line, &value))
		values = append(values, value)
	}
	return values
}

// WriteLines writes a file of JSON Lines.
func WriteLines[T any](path string, values []T) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	for _, value := range values {
		Check(encoder.Encode(value))
	}
	Write(path, out.String())
}

// Write writes by rename, so that another process never reads half a file.
func Write(path, text string) {
	Check(os.MkdirAll(filepath.Dir(path), 0o755))
	Check(os.WriteFile(path+".new", []byte(text), 0o644))
	Check(os.Rename(path+".new", path))
}

// Hook is how the plugin handles one event.
type Hook struct {
	Matcher string
	Hooks   []struct{ Command string }
}

// ReadHooks reads the plugin's hooks.json, by event.
func ReadHooks(path string) map[string][]Hook {
	var file struct{ Hooks map[string][]Hook }
	ReadJSON(path, &file)
	return file.Hooks
}
