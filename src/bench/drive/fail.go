package drive

import (
	"flag"
	"fmt"
	"log"
	"path/filepath"
	"runtime"
)

// failure is what ends a benchmark. No figure can be trusted after one, so no step handles another's.
type failure struct{ error }

// Failf ends the benchmark.
func Failf(format string, args ...any) { panic(failure{fmt.Errorf(format, args...)}) }

// Check ends the benchmark if a step has failed, and says where.
func Check(err error) { check(err) }

// Must is Check for a step that has a result.
func Must[T any](result T, err error) T {
	check(err)
	return result
}

func check(err error) {
	if err != nil {
		_, file, line, _ := runtime.Caller(2)
		Failf("%s:%d: %w", filepath.Base(file), line, err)
	}
}

// Try runs a benchmark and returns its failure, once all that it deferred has cleaned up.
func Try(run func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	run()
	return nil
}

// Main runs a benchmark, and exits if it fails.
func Main(run func()) {
	log.SetFlags(0)
	flag.Parse()
	if err := Try(run); err != nil {
		log.Fatal(err)
	}
}
