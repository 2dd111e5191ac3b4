//go:build unix

package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"carryover/src/bench/sample"
	"carryover/src/internal/evidence/learn"
	"carryover/src/internal/search/words"
)

// importRuns is how often each import is timed; jq, which is far slower, runs once.
const importRuns = 3

func (b *bench) imports() error {
	type corpus struct{ name, dir string }
	var corpora []corpus
	for _, c := range []struct {
		part          string
		files, totalM int
	}{{"import", 200, b.manyMB}, {"large", 1, b.largeMB}} {
		if b.wants(c.part) {
			if err := b.writeCorpus(b.path(c.part), c.files, c.totalM*megabyte); err != nil {
				return err
			}
			corpora = append(corpora, corpus{"generated", b.path(c.part)})
		}
	}
	if b.real != "" {
		dir, err := filepath.Abs(b.real)
		if err != nil {
			return err
		}
		corpora = append(corpora, corpus{filepath.Base(dir), dir})
	}
	var lines [][]string
	for _, c := range corpora {
		cells, err := b.timeImport(c.name, c.dir)
		if err != nil {
			return err
		}
		lines = append(lines, cells)
	}
	if len(lines) > 0 {
		header("Import", "transcripts", "MB/s, one core", "MB/s, all cores", "MB/s, `jq -c .`", "× jq", "MB/s, with the index",
			"peak MB", "memories", "database ÷ transcripts")
	}
	for _, cells := range lines {
		line(cells...)
	}
	return nil
}

func (b *bench) writeCorpus(dir string, files, size int) error {
	log.Printf("writing %d MB of transcripts", size/megabyte)
	s := sample.New(uint64(files))
	err := os.Mkdir(dir, 0o700)
	for i := 0; i < files && err == nil; i++ {
		session := s.Session(b.project, time.Now().AddDate(0, 0, i-files-30))
		err = writeTurns(filepath.Join(dir, session.ID+".jsonl"), size/files,
			func() []byte { return session.Turn(s.IntN(2*usualCalls + 1)) })
	}
	return err
}

func (b *bench) timeImport(name, dir string) ([]string, error) {
	files, err := learn.FilesIn(dir)
	if err != nil {
		return nil, err
	}
	var size float64
	for _, file := range files {
		info, err := os.Stat(file)
		if err != nil {
			return nil, err
		}
		size += float64(info.Size())
	}
	name = fmt.Sprintf("%s: %s, %.0f MB", name, words.Count(len(files), "file"), size/megabyte)
	log.Print("importing ", name)
	var h *home
	var peak float64
	var times [2][]time.Duration // on one core, and on all
	var indexed time.Duration
	for run := range 2 * importRuns {
		h, err = b.newHome(fmt.Sprintf("import-%s-%d-%d", filepath.Base(dir), len(files), run), "carryover")
		if err != nil {
			return nil, err
		}
		argv := []string{b.path("carryover"), "import", "--project", b.project, dir}
		if run%2 == 0 {
			h.Env = append(h.Env, "GOMAXPROCS=1")
			taskset, absent := exec.LookPath("taskset")
			if absent == nil { // GOMAXPROCS does not hold SQLite's threads
				argv = slices.Insert(argv, 0, taskset, "-c", "0")
			}
		}
		r, weight, err := h.weigh(nil, argv...)
		if err != nil {
			return nil, err
		}
		times[run%2], peak = append(times[run%2], r.Wall), max(peak, weight)
		// A large import leaves its index to the worker, which must not run into the next measurement.
		rest, weight, err := h.weigh(nil, b.path("carryover"), "compress", "--project", b.project)
		if err != nil {
			return nil, err
		}
		indexed, peak = r.Wall+rest.Wall, max(peak, weight)
	}
	stored, _ := h.databases()
	memories, err := h.count()
	if err != nil || memories == 0 {
		return nil, errors.Join(err, errors.New("the import stored nothing"))
	}
	speed := func(times ...time.Duration) float64 { return size / 1000 / percentile(times, 50) }
	jq, ratio := "no jq here", ""
	_, noJQ := exec.LookPath("jq")
	if noJQ == nil {
		start := time.Now()
		if err := exec.Command("jq", append([]string{"-c", "."}, files...)...).Run(); err != nil {
			return nil, fmt.Errorf("jq: %w", err)
		}
		theirs := speed(time.Since(start))
		jq, ratio = fmt.Sprintf("%.0f", theirs), fmt.Sprintf("%.2f", speed(times[1]...)/theirs)
	}
	return []string{
		name, fmt.Sprintf("%.0f", speed(times[0]...)), fmt.Sprintf("%.0f", speed(times[1]...)), jq, ratio,
		fmt.Sprintf("%.0f", speed(indexed)), fmt.Sprintf("%.0f", peak), fmt.Sprint(memories),
		fmt.Sprintf("%.1f%%", 100*float64(stored)/size),
	}, nil
}
