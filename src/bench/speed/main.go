//go:build unix

// Command speed times carryover's hooks, import and sync as whole processes. Run it with `make bench`.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"carryover/src/bench/drive"
)

type options struct {
	parts            []string
	sizes            []int
	rounds, notes    int
	clients          int
	manyMB, largeMB  int
	keep, binary     string
	before           string
	shell, real, row string
}

func main() {
	var o options
	parts := flag.String("parts", "hooks,vault,import,large", "the parts to run; there is also sync, which needs PostgreSQL")
	sizes := flag.String("sizes", "1000,10000,100000", "the numbers of memories at which hooks and sync are timed")
	flag.IntVar(&o.rounds, "rounds", 101, "timed runs of each hook")
	flag.StringVar(&o.row, "hook", "", "time only the rows whose name holds this")
	flag.IntVar(&o.notes, "notes", 10_000, "notes in the vault")
	flag.IntVar(&o.clients, "clients", 200, "clients that sync with one PostgreSQL at once")
	flag.IntVar(&o.manyMB, "many-mb", 200, "size of the import of many files")
	flag.IntVar(&o.largeMB, "large-mb", 1000, "size of the import of one file")
	flag.StringVar(&o.real, "transcripts", "", "also import the transcripts in this `folder`")
	flag.StringVar(&o.keep, "keep", "", "work in this new `folder`, and leave it there for profiling")
	flag.StringVar(&o.binary, "binary", "", "time this `file`, such as a release, instead of building one")
	flag.StringVar(&o.before, "before", "", "also time the hooks of the checkout in this `folder`, interleaved")
	flag.StringVar(&o.shell, "shell", "bash", "the shell that runs a hook's command")
	flag.Parse()
	o.parts = strings.Split(*parts, ",")
	for _, part := range o.parts {
		if part != "sync" && !slices.Contains(strings.Split(flag.Lookup("parts").DefValue, ","), part) {
			log.Fatalf("unknown part %q; see -help", part)
		}
	}
	for size := range strings.SplitSeq(*sizes, ",") {
		n, err := strconv.Atoi(size)
		if err != nil || n < smallest || o.rounds < 1 {
			log.Fatalf("-sizes takes numbers from %d, and -rounds one from 1", smallest)
		}
		o.sizes = append(o.sizes, n)
	}
	drive.Main(func() { run(o) })
}

func (o options) wants(part string) bool { return slices.Contains(o.parts, part) }

func run(o options) {
	dir := o.keep
	if dir == "" {
		dir = drive.Must(os.MkdirTemp("", "carryover-bench"))
		defer os.RemoveAll(dir)
	} else {
		drive.Check(os.Mkdir(dir, 0o700))
	}
	b := newBench(o, drive.Must(filepath.Abs(dir)))
	fmt.Printf("%s/%s, %d cores, %s. Binary: %s.\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), b.built)
	if o.wants("hooks") || o.wants("vault") {
		b.hooks()
	}
	if o.wants("sync") {
		b.syncs()
	}
	b.imports()
}
