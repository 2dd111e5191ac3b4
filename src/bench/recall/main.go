// Command recall measures how well carryover finds what is asked for.
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"carryover/src/bench/drive"
	"carryover/src/internal/project/workspace"
)

var (
	binary = flag.String("bin", "build/carryover", "the binary to measure")
	data   = flag.String("data", "../shared/data", "the folder that holds locomo/ and histories/")
	only   = flag.String("only", "", "locomo, said or scale")
)

func main() { drive.Main(measure) }

func measure() {
	scratch := drive.Must(os.MkdirTemp("", "carryover-recall"))
	defer os.RemoveAll(scratch)
	for _, part := range []struct {
		name, folder string
		run          func(drive.User, string)
	}{
		{"locomo", "locomo", locomo}, {"said", "histories", allThatWasSaid}, {"scale", ".", searchAtScale},
	} {
		folder := drive.Must(filepath.Abs(filepath.Join(*data, part.folder)))
		if workspace.FileSize(folder) < 0 {
			fmt.Printf("Skipped %s: there is no %s.\n", part.name, folder)
		} else if *only == "" || *only == part.name {
			home := filepath.Join(scratch, part.name)
			part.run(drive.User{Binary: drive.Must(filepath.Abs(*binary)), Home: home, Env: []string{"TZ=UTC"}}, folder)
		}
	}
}

// inProject puts the user in a new project: a repository with nothing in it.
func inProject(user drive.User, name string) drive.User {
	user.Project = filepath.Join(user.Home, "work", name)
	drive.Check(os.MkdirAll(filepath.Join(user.Project, ".git"), 0o700))
	return user
}

func databasePath(user drive.User) string {
	var status struct{ Database struct{ Path string } }
	user.Decode(&status, "status", "--json")
	return status.Database.Path
}
