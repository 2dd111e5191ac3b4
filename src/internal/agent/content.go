package agent

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"
)

// Compressed ends the name of a transcript that its client has packed away. It is still known by its earlier name.
const Compressed = ".zst"

// openingSize is as much of a transcript as its first record may take.
const openingSize = 1 << 20

// content is the text of a transcript.
type content struct {
	*io.SectionReader
	io.Closer
	written time.Time
}

// stored finds the file that holds a transcript.
func stored(path string) (string, fs.FileInfo, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		packed, err := os.Stat(path + Compressed)
		if err == nil {
			return path + Compressed, packed, nil
		}
	}
	return path, info, err
}

// openContent opens a transcript. One that is compressed is unpacked in memory, since its secrets
// belong in no other file, and with onlyOpening no further than its first record may reach.
func openContent(path string, onlyOpening bool) (*content, error) {
	path, info, err := stored(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() { // a pipe or a device could keep a reader waiting
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	c := &content{io.NewSectionReader(file, 0, info.Size()), file, info.ModTime()}
	if !strings.HasSuffix(path, Compressed) {
		return c, nil
	}
	text, err := unpack(file, onlyOpening)
	if err != nil {
		file.Close()
		return nil, &UnreadableError{Path: path, Why: "it cannot be decompressed: " + err.Error()}
	}
	c.SectionReader = io.NewSectionReader(bytes.NewReader(text), 0, int64(len(text)))
	return c, nil
}

func unpack(file io.Reader, onlyOpening bool) ([]byte, error) {
	unpacked, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(MaxDocument))
	if err != nil {
		return nil, err
	}
	defer unpacked.Close()
	if onlyOpening {
		return io.ReadAll(io.LimitReader(unpacked, openingSize))
	}
	text, err := io.ReadAll(io.LimitReader(unpacked, MaxDocument+1))
	if len(text) > MaxDocument {
		return nil, fmt.Errorf("it holds over %d MB; unpack it with `zstd -d`", MaxDocument>>20)
	}
	return text, err
}

// Size is the length of a transcript's text, by which positions in it are counted, or -1 if there is none.
func Size(path string) int64 {
	path, info, err := stored(path)
	if err != nil {
		return -1
	}
	if !strings.HasSuffix(path, Compressed) {
		return info.Size()
	}
	c, err := openContent(path, false)
	if err != nil {
		return 0
	}
	defer c.Close()
	return c.Size()
}

// Exists reports whether a transcript is still there.
func Exists(path string) bool {
	_, _, err := stored(path)
	return err == nil
}
