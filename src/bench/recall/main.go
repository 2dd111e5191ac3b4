// Command recall measures how well carryover finds what is asked for.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"carryover/src/bench/drive"
)

func main() {
	binary := flag.String("bin", "build/carryover", "the binary to measure")
	data := flag.String("data", "../shared/data", "the folder that holds locomo/ and histories/")
	only := flag.String("only", "", "locomo, said or scale")
	flag.Parse()
	if err := measure(*binary, *data, *only); err != nil {
		fmt.Fprintln(os.Stderr, "bench-recall:", err)
		os.Exit(1)
	}
}

func measure(binary, data, only string) error {
	scratch, err := os.MkdirTemp("", "carryover-recall")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	binary, err = filepath.Abs(binary)
	if err != nil {
		return err
	}
	for _, part := range []struct {
		name, folder string
		run          func(drive.User, string) error
	}{
		{"locomo", "locomo", locomo}, {"said", "histories", allThatWasSaid}, {"scale", ".", searchAtScale},
	} {
		folder, _ := filepath.Abs(filepath.Join(data, part.folder))
		_, missing := os.Stat(folder)
		if missing != nil {
			fmt.Printf("Skipped %s: there is no %s.\n", part.name, folder)
		} else if only == "" || only == part.name {
			user := drive.User{Binary: binary, Home: filepath.Join(scratch, part.name), Env: []string{"TZ=UTC"}}
			err = errors.Join(err, part.run(user, folder))
		}
	}
	return err
}

// inProject puts the user in a new project: a repository with nothing in it.
func inProject(user drive.User, name string) (drive.User, error) {
	user.Project = filepath.Join(user.Home, "work", name)
	return user, os.MkdirAll(filepath.Join(user.Project, ".git"), 0o700)
}

func databasePath(user drive.User) (string, error) {
	var status struct{ Database struct{ Path string } }
	err := user.Decode(&status, "status", "--json")
	return status.Database.Path, err
}

// mean averages what it is given, as a percentage.
type mean struct {
	sum float64
	n   int
}

func (m *mean) add(share float64) { m.sum, m.n = m.sum+share, m.n+1 }

func (m *mean) count(hit bool) {
	if m.n++; hit {
		m.sum++
	}
}

func (m mean) String() string { return fmt.Sprintf("%.1f", 100*m.sum/float64(max(m.n, 1))) }
