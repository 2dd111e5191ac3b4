package config

import "strings"

// Sync says where memory is exchanged with other machines.
type Sync struct {
	// Enabled is false for a project that stays on this machine.
	Enabled bool
	URL     string
	Key     string
}

// Secret reports whether the key's value may hold a secret of no known shape. Such a value is never queued.
func (k Key) Secret() bool { return k.Name == "sync.url" || k.Name == "sync.key" }

// Shown is the key's value as it may be printed.
func (k Key) Shown() any {
	switch {
	case !k.Secret() || k.Value() == "":
		return k.Value()
	case k.Name == "sync.url":
		return WithoutPassword(*k.value.(*string))
	}
	return "[redacted]"
}

// WithoutPassword is a URL without its password and its parameters, which can hold one too.
// It does not parse the URL, because a password with a slash in it is what makes parsing fail.
func WithoutPassword(url string) string {
	before, _, _ := strings.Cut(url, "password=")
	scheme, rest, isURL := strings.Cut(before, "://")
	if !isURL {
		return before
	}
	at := strings.LastIndexByte(rest, '@')
	user, _, _ := strings.Cut(rest[:max(at, 0)], ":")
	address, _, _ := strings.Cut(rest[max(at, 0):], "?")
	return scheme + "://" + user + address
}
