//go:build unix

// Command speed times carryover's hooks, import and sync as whole processes. Run it with `make bench`.
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"carryover/src/bench/drive"
)

const usualParts = "hooks,vault,import,large"

var (
	parts       = flag.String("parts", usualParts, "the parts to run; there is also sync, which needs PostgreSQL")
	sizeList    = flag.String("sizes", "1000,10000,100000", "the numbers of memories at which hooks and sync are timed")
	rounds      = flag.Int("rounds", 101, "timed runs of each hook")
	onlyRows    = flag.String("hook", "", "time only the rows whose name holds this")
	notes       = flag.Int("notes", 10_000, "notes in the vault")
	clientCount = flag.Int("clients", 200, "clients that sync with one PostgreSQL at once")
	manyMB      = flag.Int("many-mb", 200, "size of the import of many files")
	largeMB     = flag.Int("large-mb", 1000, "size of the import of one file")
	transcripts = flag.String("transcripts", "", "also import the transcripts in this `folder`")
	keep        = flag.String("keep", "", "work in this new `folder`, and leave it there for profiling")
	binary      = flag.String("binary", "", "time this `file`, such as a release, instead of building one")
	earlier     = flag.String("before", "", "also time the hooks of the checkout in this `folder`, interleaved")
	shell       = flag.String("shell", "bash", "the shell that runs a hook's command")
)

func main() { drive.Main(run) }

func wants(part string) bool { return slices.Contains(strings.Split(*parts, ","), part) }

// checkFlags returns the sizes.
func checkFlags() (sizes []int) {
	for part := range strings.SplitSeq(*parts, ",") {
		if part != "sync" && !slices.Contains(strings.Split(usualParts, ","), part) {
			drive.Failf("unknown part %q; see -help", part)
		}
	}
	for size := range strings.SplitSeq(*sizeList, ",") {
		n, err := strconv.Atoi(size)
		if err != nil || n < smallest || *rounds < 1 {
			drive.Failf("-sizes takes numbers from %d, and -rounds one from 1", smallest)
		}
		sizes = append(sizes, n)
	}
	return sizes
}

func run() {
	sizes := checkFlags()
	dir := *keep
	if dir == "" {
		dir = drive.Must(os.MkdirTemp("", "carryover-bench"))
		defer os.RemoveAll(dir)
	} else {
		drive.Check(os.Mkdir(dir, 0o700))
	}
	b := newBench(drive.Must(filepath.Abs(dir)))
	fmt.Printf("%s/%s, %d cores, %s. Binary: %s.\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), b.built)
	if wants("hooks") || wants("vault") {
		b.hooks(sizes)
	}
	if wants("sync") {
		b.syncs(sizes)
	}
	b.imports()
}
