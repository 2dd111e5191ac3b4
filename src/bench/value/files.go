package main

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"strings"

	"carryover/src/bench/drive"
)

// hash names a text in files that must not hold it.
func hash(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:6])
}

// readLines reads a file of JSON Lines. An absent file has none.
func readLines[T any](path string) []T {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return drive.ParseLines[T](drive.Must(data, err))
}
