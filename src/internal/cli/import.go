package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"carryover/src/internal/agent/claude"
	"carryover/src/internal/agent/known"
	"carryover/src/internal/curate"
	"carryover/src/internal/curate/exchange"
	"carryover/src/internal/evidence/learn"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/search/passages"
	"carryover/src/internal/search/words"
)

func (a *app) importCommand() *cli.Command {
	return &cli.Command{
		Name: "import", Usage: "learn from transcripts, or take in an export or another tool's memories", ArgsUsage: "[PATH…]",
		Description: "A PATH is a transcript, a folder of them, an export, a claude-mem or engram database, an engram export,\n" +
			"or an auto-memory folder. With none, the history of each agent on this machine is read.\n" +
			"Transcripts are recognised by their content, for these agents: " + known.Names() + ".\n" +
			"Each session goes to the project in which it ran, unless --project names one. A second run adds nothing.",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "dry-run", Usage: "say what would be read, and store nothing"},
			&cli.BoolFlag{Name: "force", Usage: "let an export replace memories that differ, and bring back forgotten ones"},
			&cli.BoolFlag{Name: "summarize", Usage: "also have the model keep the playbook from them; says first how many calls it takes"},
		},
		Action: a.writing(0, -1, func(cmd *cli.Command, w *workspace.Workspace) error {
			if cmd.NArg() == 0 {
				return a.importHistory(cmd, w)
			}
			return a.importPaths(cmd, w)
		}),
	}
}

func (a *app) importHistory(cmd *cli.Command, w *workspace.Workspace) error {
	history, silence := a.withoutSilent(learn.WholeHistory(a.env))
	plan, err := learn.Plan(w, history, false)
	err = errors.Join(silence, err)
	plan = slices.DeleteFunc(plan, func(t learn.Transcript) bool {
		homeless := t.Dir == "" && known.Claimed(t.Path)
		if homeless {
			a.warn("skipped " + t.Path + ": it does not say where it ran; import it by its path, from its project's folder")
		}
		return homeless
	})
	if cmd.String("project") != "" {
		plan = learn.Own(w, plan)
	}
	if len(plan) == 0 && err == nil {
		a.warn("there are no sessions to import in " + claude.HistoryDir(a.env) + " or another agent's history; " +
			"give the path of a transcript, or of a folder of them")
		return nil
	}
	return errors.Join(err, a.learn(cmd, w, plan))
}

// importPaths checks every path, and reads every export, before it stores anything.
func (a *app) importPaths(cmd *cli.Command, w *workspace.Workspace) error {
	var transcripts []string
	var content exchange.Content
	hasExport := false
	var refused error
	sources, args, err := a.readPeers(cmd.Args().Slice())
	if err != nil {
		return err
	}
	for _, arg := range args {
		paths, err := a.filesAt(arg)
		if err != nil {
			return err
		}
		var others []string
		for _, path := range paths {
			if known.Claimed(path) || !exchange.Is(path) {
				others = append(others, path)
				continue
			}
			read, err := curate.ReadExport(w, path)
			if err != nil {
				return err
			}
			hasExport = true
			content.Add(read)
		}
		spoken, err := a.withoutSilent(others)
		transcripts = append(transcripts, spoken...)
		refused = errors.Join(refused, err)
	}
	if hasExport {
		imported, err := curate.Import(w, content, curate.ImportOptions{Force: cmd.Bool("force"), DryRun: cmd.Bool("dry-run")})
		if err != nil {
			return err
		}
		a.printImported(w.Project.Name, imported, cmd.Bool("dry-run"))
	}
	for _, source := range sources {
		err = errors.Join(err, a.moveIn(cmd, w, source))
	}
	return errors.Join(refused, err, a.learnFiles(cmd, w, transcripts))
}

// withoutSilent leaves out the transcripts of which nothing is understood, and names them.
// Among others that is no error, since a client also keeps the sessions in which nothing was said.
func (a *app) withoutSilent(paths []string) (spoken []string, err error) {
	var silent []string
	for _, path := range paths {
		if known.Silent(path) {
			silent = append(silent, path)
		} else {
			spoken = append(spoken, path)
		}
	}
	if len(silent) == 0 {
		return spoken, nil
	}
	refusal := fmt.Errorf("%s: no message was found: either nothing was said in the session, or its format is unknown", words.Few(silent))
	if len(spoken) == 0 {
		return nil, refusal
	}
	a.warn("skipped " + refusal.Error())
	return spoken, nil
}

// filesAt is the file that arg names, or the transcripts and exports in the folder that it names.
func (a *app) filesAt(arg string) ([]string, error) {
	path := a.env.Abs(arg)
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s does not exist; give a transcript, a folder of them, or an export", arg)
	case err != nil:
		return nil, err
	case info.Mode().IsRegular():
		return []string{path}, nil
	case !info.IsDir():
		return nil, fmt.Errorf("%s is not a regular file; save it to one first", arg)
	}
	paths, err := learn.FilesIn(path)
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("%s holds no .jsonl file; Claude Code keeps its transcripts in %s", arg, claude.HistoryDir(a.env))
	}
	return paths, err
}

func (a *app) learnFiles(cmd *cli.Command, w *workspace.Workspace, paths []string) error {
	plan, err := learn.Plan(w, paths, cmd.String("project") != "")
	if err == nil && len(plan) == 0 && len(paths) > 0 {
		return fmt.Errorf("%w: the settings keep these sessions out", workspace.ErrNotRecording)
	}
	return errors.Join(err, a.learn(cmd, w, plan))
}

func (a *app) learn(cmd *cli.Command, w *workspace.Workspace, plan []learn.Transcript) error {
	err := a.learnByRules(cmd, w, plan)
	switch {
	case err != nil || len(plan) == 0:
		return err
	case cmd.Name == "compress":
		return a.keepImported(w, plan, false, false)
	case cmd.Bool("summarize"):
		return a.keepImported(w, plan, true, cmd.Bool("dry-run"))
	}
	return nil
}

func (a *app) learnByRules(cmd *cli.Command, w *workspace.Workspace, plan []learn.Transcript) error {
	if cmd.Bool("dry-run") {
		for _, group := range learn.ByProject(plan) {
			p := group[0].Project
			unread, err := learn.Unread(w, group)
			if err != nil {
				return err
			}
			a.printf("%s: would read %s (%s new) for %s\n", p.Name, words.Count(len(group), "transcript"), byteSize(unread), p.Main)
		}
		return nil
	}
	bar := a.bar(learn.Bytes(plan), "Learning")
	results, err := learn.Import(w, plan, bar.add)
	err = errors.Join(err, passages.AfterImport(w, plan))
	bar.finish()
	for _, r := range results {
		if r.Transcripts == 0 {
			continue
		}
		a.printf("%s: read %s (%s new), added %s",
			r.Project, words.Count(r.Transcripts, "transcript"), byteSize(r.Bytes), words.Count(r.Added, "memory"))
		if r.Skipped > 0 {
			a.printf(", skipped %s", words.Count(r.Skipped, "line"))
		}
		if slices.ContainsFunc(results, func(other learn.ProjectLearned) bool { return other.Project == r.Project && other.Dir != r.Dir }) {
			a.printf(", for %s", r.Dir)
		}
		a.printf(".\n")
	}
	return err
}

func (a *app) printImported(project string, t curate.Imported, dryRun bool) {
	parts := []string{"added " + words.Count(t.Added, "memory")}
	if dryRun {
		parts[0] = "would add " + words.Count(t.Added, "memory")
	}
	for _, part := range []struct {
		n    int
		what string
	}{
		{t.Removed, "removed, as forgotten where the export was made"},
		{t.Replaced, "replaced"}, {t.Present, "already there"}, {t.Excluded, "excluded by the settings"},
		{t.Differing, "kept as they are here (--force replaces them)"}, {t.Forgotten, "forgotten earlier (--force brings them back)"},
	} {
		if part.n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", part.n, part.what))
		}
	}
	a.printf("%s: %s.\n", project, strings.Join(parts, "; "))
}
