//go:build unix

package tests

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// Every package's init runs before every hook. Its allocations stand for its time, since they do not vary with the machine's load.
func TestStartUpStaysWithinItsBudget(t *testing.T) {
	t.Parallel()
	const (
		allBytes, allAllocations = 355_000, 1850
		ourPackage, dependency   = 1 << 10, 8 << 10 // bytes for each
	)
	heavy := []string{
		"unicode", "encoding/gob", "encoding/xml", "github.com/yuin/goldmark/v2/util", "github.com/google/jsonschema-go/jsonschema",
		"github.com/modelcontextprotocol/go-sdk/mcp", "mvdan.cc/sh/v3/fileutil", "github.com/klauspost/compress/internal/snapref",
	}
	m := newMachine(t, "GODEBUG=inittrace=1")
	trace := m.try(m.payload(nil), "hook", "stop").stderr

	var bytes, allocations int
	for line := range strings.Lines(trace) {
		var name string
		var at, clock float64
		var size, count int
		_, err := fmt.Sscanf(line, "init %s @%f ms, %f ms clock, %d bytes, %d allocs", &name, &at, &clock, &size, &count)
		must(t, err)
		bytes += size
		allocations += count
		limit := dependency
		if name == "main" || strings.HasPrefix(name, "carryover/") {
			limit = ourPackage
		}
		if size > limit && !slices.Contains(heavy, name) {
			t.Errorf("%s allocates %d bytes at start-up, and may take %d: do that work on first use, or choose another library", name, size, limit)
		}
	}
	if bytes == 0 || bytes > allBytes || allocations > allAllocations {
		t.Errorf("start-up takes %d bytes in %d allocations, and may take %d in %d:\n%s", bytes, allocations, allBytes, allAllocations, trace)
	}
}
