//go:build unix

package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"carryover/src/bench/drive"
	"carryover/src/internal/project/config"
)

// bench is the programs under test and the folder that they work in.
type bench struct {
	dir, plugin, project, shell string
	// built says how the binary was made, and cache where the launcher looks for it.
	built, cache string
}

func newBench(dir string) (b *bench) {
	b = &bench{dir: dir, project: filepath.Join(dir, "shop")}
	release := drive.Must(os.ReadFile("bin/release.txt"))
	system := "unix"
	if runtime.GOOS == "darwin" {
		system = "darwin"
	}
	b.cache = fmt.Sprintf("bin/carryover-%s-%s/carryover", strings.Fields(string(release))[1], system)
	b.plugin = drive.Must(os.Getwd())
	b.shell = drive.Must(exec.LookPath(*shell))
	log.Print("building")
	drive.Write(b.path("empty.go"), "package main\n\nfunc main() {}\n")
	drive.Write(b.path("empty.js"), "")
	loud(exec.Command("git", "init", "--quiet", "--initial-branch=main", b.project))
	if *earlier != "" {
		b.build(*earlier, "before")
	}
	if *binary == "" {
		b.build(".", "carryover")
	} else {
		b.built = filepath.Base(*binary)
		loud(exec.Command("cp", *binary, b.path("carryover")))
	}
	goBuild(".", nil, "-o", b.path("empty"), "-ldflags=-s -w", b.path("empty.go"))
	goBuild(".", nil, "-o", b.path("peak"), "./src/bench/peak")
	return b
}

func (b *bench) path(parts ...string) string {
	return filepath.Join(append([]string{b.dir}, parts...)...)
}

// build follows .goreleaser.yaml as far as this machine's tools allow.
func (b *bench) build(checkout, program string) {
	const static = "-ldflags=-s -w -linkmode=external -extldflags=-static"
	var env, flags []string
	_, noZig := exec.LookPath("zig")
	switch {
	case runtime.GOOS != "linux":
		b.built, flags = "stripped", []string{"-tags=sqlite_fts5", "-ldflags=-s -w"}
	case noZig != nil:
		b.built, flags = "static and stripped, with the system's C library (with zig on PATH: musl, as released)",
			[]string{"-tags=sqlite_fts5,netgo,osusergo", static}
	default:
		b.built, flags = "static and stripped, with musl, as released",
			[]string{"-tags=sqlite_fts5,sqlite_omit_load_extension,urfave_cli_no_template", "-trimpath", static}
		env = []string{"CC=zig cc -target " + strings.NewReplacer("amd64", "x86_64", "arm64", "aarch64").Replace(runtime.GOARCH) +
			"-linux-musl"}
	}
	goBuild(checkout, env, append(flags, "-o", b.path(program), "./src/cmd/carryover")...)
}

func goBuild(dir string, env []string, args ...string) {
	cmd := exec.Command("go", append([]string{"build", "-buildvcs=false"}, args...)...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), env...)
	loud(cmd)
}

// loud runs a command whose output matters only if it fails.
func loud(cmd *exec.Cmd) {
	out, err := cmd.CombinedOutput()
	if err != nil {
		drive.Failf("%s: %w: %s", cmd, err, out)
	}
}

// home is one user's home folder, with a program in the launcher's cache.
type home struct {
	*bench
	drive.User
	name, data string
}

func (b *bench) newHome(name, program string) *home {
	dir := b.path("homes", name)
	env := []string{"PATH=" + b.path("no-programs"), "CLAUDE_PLUGIN_ROOT=" + b.plugin}
	h := &home{bench: b, name: name, User: drive.User{Binary: b.path(program), Home: dir, Project: b.project, Env: env}}
	h.data = config.Env{Home: dir, Getenv: func(string) string { return "" }}.DataDir()
	cached := filepath.Join(h.data, b.cache)
	drive.Check(os.MkdirAll(filepath.Dir(cached), 0o700))
	drive.Check(os.Link(b.path(program), cached))
	return h
}

// weigh is Exec, and also gives the process's peak resident memory in MB.
func (h *home) weigh(stdin []byte, argv ...string) (drive.Result, float64) {
	r := drive.Must(h.Exec(stdin, append([]string{h.path("peak"), h.path("peak.txt")}, argv...)...))
	var peak float64
	drive.ReadJSON(h.path("peak.txt"), &peak)
	return r, peak / megabyte
}

// databases gives the size of the projects' databases with their logs, and when one last changed.
func (h *home) databases() (size int64, changed time.Time) {
	files, _ := filepath.Glob(filepath.Join(h.data, "projects", "*", "*.db*"))
	for _, file := range files {
		info, err := os.Stat(file)
		if err == nil && !strings.HasSuffix(file, "-shm") {
			size += info.Size()
			if info.ModTime().After(changed) {
				changed = info.ModTime()
			}
		}
	}
	return size, changed
}
