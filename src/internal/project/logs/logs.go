// Package logs keeps the log file, and the troubles that the user should hear of.
package logs

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/charmbracelet/log"
	"gopkg.in/natefinch/lumberjack.v2"

	"carryover/src/internal/memory"
	"carryover/src/internal/project/config"
	"carryover/src/internal/secret"
)

const (
	megabytesPerFile = 1
	rotatedFiles     = 3
	maxLineChars     = 2000
)

// Log writes to the log file, which it opens only when there is something to
// write. Lines hold ids and counts, never a memory's text: forget could not
// reach it here.
type Log struct {
	env    config.Env
	logger func() *log.Logger
}

// New prepares the log without touching the disk.
func New(env config.Env) *Log {
	return &Log{env: env, logger: sync.OnceValue(func() *log.Logger {
		_ = os.MkdirAll(filepath.Dir(Current(env)), 0o700) // an unwritable home shows elsewhere
		file := &lumberjack.Logger{Filename: Current(env), MaxSize: megabytesPerFile}
		return log.NewWithOptions(&sink{env, file}, log.Options{
			Level: log.DebugLevel, Formatter: log.LogfmtFormatter, ReportTimestamp: true, TimeFormat: time.RFC3339,
			TimeFunction: func(time.Time) time.Time { return env.Now() },
		})
	})}
}

// Debug writes a line only under CARRYOVER_DEBUG.
func (l *Log) Debug(message string, pairs ...any) {
	if l.env.Debug() {
		l.logger().Debug(message, pairs...)
	}
}

// Info records work that was done out of the user's sight.
func (l *Log) Info(message string, pairs ...any) { l.logger().Info(message, pairs...) }

// Warn records something that was skipped or failed.
func (l *Log) Warn(message string, pairs ...any) { l.logger().Warn(message, pairs...) }

// sink redacts each line, and drops the oldest files. lumberjack would do that
// in the background, which a hook does not live to see.
type sink struct {
	env  config.Env
	file io.Writer
}

func (s *sink) Write(line []byte) (int, error) {
	_, err := io.WriteString(s.file, clean(string(line))+"\n")
	for files := Files(s.env); len(files) > 1+rotatedFiles; files = files[1:] {
		_ = os.Remove(files[0]) // another process may have been quicker
	}
	return len(line), err
}

func clean(text string) string {
	return memory.Clip(memory.OneLine(secret.Redact(text)), maxLineChars)
}

// Current is the file that is being written.
func Current(env config.Env) string {
	return filepath.Join(env.DataDir(), "logs", "carryover.log")
}

// Files lists the log files, oldest first.
func Files(env config.Env) []string {
	dir := filepath.Dir(Current(env))
	entries, _ := os.ReadDir(dir)
	var files []string
	for _, e := range entries {
		rotated, _ := filepath.Match("carryover-????-??-??T??-??-??.???.log", e.Name())
		if rotated || e.Name() == filepath.Base(Current(env)) {
			files = append(files, filepath.Join(dir, e.Name()))
		}
	}
	slices.Sort(files) // carryover-DATE.log sorts before carryover.log
	return files
}
