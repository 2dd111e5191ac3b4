package batch

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
)

// MaxBytes is the most that a batch may hold, packed or unpacked.
const MaxBytes = 64 << 20

// Why a batch cannot be read.
var (
	ErrIncomplete = errors.New("it is shorter than its name says")
	ErrDamaged    = errors.New("it is damaged")
)

// Pack makes a batch of lines, and gives it a new name.
func Pack(format int, kind Kind, writer string, key Key, lines [][]byte) (name string, content []byte, err error) {
	var packed bytes.Buffer
	zipper, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // it fails only for an unknown level
	_, err = zipper.Write(append(bytes.Join(lines, []byte("\n")), '\n'))
	if err := errors.Join(err, zipper.Close()); err != nil {
		return "", nil, fmt.Errorf("compress a batch: %w", err)
	}
	content, err = key.encrypt(packed.Bytes())
	if err != nil {
		return "", nil, fmt.Errorf("encrypt a batch: %w", err)
	}
	return newName(format, kind, writer, key, len(content)), content, nil
}

// Unpack gives all the lines of a batch, or none. Both gzip and age check what they read.
func Unpack(name Name, key Key, content []byte) ([][]byte, error) {
	if int64(len(content)) < name.Size {
		return nil, ErrIncomplete
	}
	text, err := unpack(key, content)
	if err != nil {
		return nil, fmt.Errorf("%w (%w)", ErrDamaged, err)
	}
	return bytes.Split(bytes.TrimSuffix(text, []byte("\n")), []byte("\n")), nil
}

func unpack(key Key, content []byte) ([]byte, error) {
	packed, err := key.decrypt(content)
	if err != nil {
		return nil, err
	}
	unzipper, err := gzip.NewReader(packed)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(unzipper, MaxBytes+1))
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("it holds more than %d MB", MaxBytes>>20)
	}
	return text, err
}
