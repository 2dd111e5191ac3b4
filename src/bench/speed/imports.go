//go:build unix

package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"carryover/src/bench/drive"
	"carryover/src/bench/sample"
	"carryover/src/internal/evidence/learn"
	"carryover/src/internal/search/words"
)

// importRuns is how often each import is timed; jq, which is far slower, runs once.
const importRuns = 3

func (b *bench) imports() {
	var lines [][]string
	if wants("import") {
		lines = append(lines, b.timeImport("generated", b.writeCorpus("import", 200, *manyMB*megabyte)))
	}
	if wants("large") {
		lines = append(lines, b.timeImport("generated", b.writeCorpus("large", 1, *largeMB*megabyte)))
	}
	if *transcripts != "" {
		lines = append(lines, b.timeImport(filepath.Base(*transcripts), drive.Must(filepath.Abs(*transcripts))))
	}
	if len(lines) > 0 {
		drive.Header("Import", "transcripts", "MB/s, one core", "MB/s, all cores", "MB/s, `jq -c .`", "× jq", "MB/s, with the index",
			"peak MB", "memories", "database ÷ transcripts")
	}
	for _, cells := range lines {
		drive.Line(cells...)
	}
}

func (b *bench) writeCorpus(name string, files, size int) (dir string) {
	dir = b.path(name)
	log.Printf("writing %d MB of transcripts", size/megabyte)
	s := sample.New(uint64(files))
	drive.Check(os.Mkdir(dir, 0o700))
	for i := range files {
		session := s.Session(b.project, time.Now().AddDate(0, 0, i-files-30))
		writeTurns(filepath.Join(dir, session.ID+".jsonl"), size/files,
			func() []byte { return session.Turn(s.IntN(2*usualCalls + 1)) })
	}
	return dir
}

func (b *bench) timeImport(name, dir string) []string {
	files := drive.Must(learn.FilesIn(dir))
	var size float64
	for _, file := range files {
		size += float64(drive.Must(os.Stat(file)).Size())
	}
	name = fmt.Sprintf("%s: %s, %.0f MB", name, words.Count(len(files), "file"), size/megabyte)
	log.Print("importing ", name)
	var h *home
	var peak float64
	var times [2][]time.Duration // on one core, and on all
	var indexed time.Duration
	for run := range 2 * importRuns {
		h = b.newHome(fmt.Sprintf("import-%s-%d-%d", filepath.Base(dir), len(files), run), "carryover")
		argv := []string{b.path("carryover"), "import", "--project", b.project, dir}
		if run%2 == 0 {
			h.Env = append(h.Env, "GOMAXPROCS=1")
			taskset, absent := exec.LookPath("taskset")
			if absent == nil { // GOMAXPROCS does not hold SQLite's threads
				argv = slices.Insert(argv, 0, taskset, "-c", "0")
			}
		}
		r, weight := h.weigh(nil, argv...)
		times[run%2], peak = append(times[run%2], r.Wall), max(peak, weight)
		// A large import leaves its index to the worker, which must not run into the next measurement.
		rest, weight := h.weigh(nil, b.path("carryover"), "compress", "--project", b.project)
		indexed, peak = r.Wall+rest.Wall, max(peak, weight)
	}
	stored, _ := h.databases()
	memories := h.count()
	if memories == 0 {
		drive.Failf("the import stored nothing")
	}
	speed := func(times ...time.Duration) float64 { return size / 1000 / drive.Percentile(times, 50) }
	jq, ratio := "no jq here", ""
	_, noJQ := exec.LookPath("jq")
	if noJQ == nil {
		start := time.Now()
		drive.Check(exec.Command("jq", append([]string{"-c", "."}, files...)...).Run())
		theirs := speed(time.Since(start))
		jq, ratio = fmt.Sprintf("%.0f", theirs), fmt.Sprintf("%.2f", speed(times[1]...)/theirs)
	}
	return []string{
		name, fmt.Sprintf("%.0f", speed(times[0]...)), fmt.Sprintf("%.0f", speed(times[1]...)), jq, ratio,
		fmt.Sprintf("%.0f", speed(indexed)), fmt.Sprintf("%.0f", peak), fmt.Sprint(memories),
		fmt.Sprintf("%.1f%%", 100*float64(stored)/size),
	}
}
