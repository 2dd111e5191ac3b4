package batch

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"filippo.io/age"

	"carryover/src/internal/memory"
)

// Key encrypts batches with age. The zero Key leaves them as they are.
type Key struct{ identity *age.X25519Identity }

// KeyPrefix opens every key.
const KeyPrefix = "AGE-SECRET-KEY-"

// NewKey makes a key, as age-keygen does.
func NewKey() (string, error) {
	identity, err := age.GenerateX25519Identity()
	if err != nil {
		return "", err
	}
	return identity.String(), nil
}

// ParseKey reads a key, or the text of a file from age-keygen. Its error does not quote the text.
func ParseKey(text string) (Key, error) {
	var trimmed strings.Builder
	for line := range strings.Lines(text) {
		trimmed.WriteString(strings.TrimSpace(line) + "\n")
	}
	identities, err := age.ParseIdentities(strings.NewReader(trimmed.String()))
	if err == nil && len(identities) == 1 {
		identity, ok := identities[0].(*age.X25519Identity)
		if ok {
			return Key{identity}, nil
		}
	}
	return Key{}, errors.New("it is not one whole age key, which starts with " + KeyPrefix + "1")
}

// Encrypts reports whether there is a key.
func (k Key) Encrypts() bool { return k.identity != nil }

// ID tells keys apart. It does not give away the public key, with which anybody could write a batch.
func (k Key) ID() string {
	if !k.Encrypts() {
		return "plain"
	}
	return memory.NewID("sync key", k.identity.Recipient().String())
}

func (k Key) encrypt(content []byte) ([]byte, error) {
	if !k.Encrypts() {
		return content, nil
	}
	encrypted, err := age.EncryptReader(bytes.NewReader(content), k.identity.Recipient())
	if err != nil {
		return nil, err
	}
	return io.ReadAll(encrypted)
}

func (k Key) decrypt(content []byte) (io.Reader, error) {
	if !k.Encrypts() {
		return bytes.NewReader(content), nil
	}
	return age.Decrypt(bytes.NewReader(content), k.identity)
}
