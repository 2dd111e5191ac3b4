package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/urfave/cli/v3"

	"carryover/src/internal/model"
	"carryover/src/internal/project/config"
	"carryover/src/internal/project/datadir"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/secret"
	"carryover/src/internal/vault/notes"
	"carryover/src/internal/worker/queue"
)

func (a *app) embeddingsCommand() *cli.Command {
	modelFlag := &cli.StringFlag{Name: "model", Usage: "the model's `NAME`: e5-small-v2 (the default), or all-MiniLM-L6-v2, twice as quick"}
	return &cli.Command{
		Name: "embeddings", Usage: "turn search by meaning on or off",
		Action: func(_ context.Context, cmd *cli.Command) error { return usagef(cmd, "embeddings needs on or off") },
		Commands: []*cli.Command{
			{
				Name: "on", Usage: "download a small model, or take it from a folder, and embed in the background",
				ArgsUsage: "[FOLDER]", Flags: []cli.Flag{modelFlag}, Action: a.reading(0, 1, a.embeddingsOn),
			},
			{Name: "off", Usage: "search by words alone", Action: a.reading(0, 0, a.embeddingsOff)},
		},
	}
}

func (a *app) embeddingsOn(cmd *cli.Command, w *workspace.Workspace) error {
	if err := errors.Join(w.Settings.Broken, datadir.Check(a.env)); err != nil {
		return err
	}
	name := cmd.String("model")
	_, notBuiltIn := model.ChooseBuiltin(a.env, w.Settings.Embeddings.Model)
	if name == "" && notBuiltIn == nil {
		name = w.Settings.Embeddings.Model // what was chosen last time
	}
	builtin, err := model.ChooseBuiltin(a.env, name)
	if err != nil {
		return usagef(cmd, "%v", err)
	}
	if builtin.Check() != nil {
		if err := a.fetchModel(builtin, cmd.Args().First()); err != nil {
			return err
		}
	}
	if name != w.Settings.Embeddings.Model {
		if err := config.Set(a.env, "embeddings.model", []string{builtin.Model}); err != nil {
			return err
		}
	}
	if err := a.setProvider(w, "builtin"); err != nil {
		return err
	}
	if err := embedEveryProject(w); err != nil {
		return fmt.Errorf("start embedding: %w", err)
	}
	a.printf("Search by meaning is on, with %s. Vectors are computed in the background; `carryover status` shows how far.\n", builtin.Model)
	return nil
}

func (a *app) fetchModel(builtin *model.Builtin, folder string) error {
	if folder != "" {
		bar := a.bar(builtin.Size(), "Copying")
		defer bar.finish()
		return builtin.CopyFrom(a.env.Abs(folder), bar)
	}
	a.printf("Downloading %s from %s\n", byteSize(builtin.Size()), secret.Redact(builtin.Address(a.env)))
	bar := a.bar(builtin.Size(), "Downloading")
	defer bar.finish()
	return builtin.Download(context.Background(), a.env, bar)
}

// embedEveryProject queues each project under its own settings as they now are.
func embedEveryProject(w *workspace.Workspace) error {
	notes.RefreshNotes(w)
	w.Other(w.Project).QueueEmbedding()
	for _, p := range w.Registry.All() {
		if p.ID != w.Project.ID {
			w.Other(p).QueueEmbedding()
		}
	}
	return queue.Start(w.Env, queue.JobEmbed.Lane())
}

func (a *app) embeddingsOff(_ *cli.Command, w *workspace.Workspace) error {
	if err := a.setProvider(w, "none"); err != nil {
		return err
	}
	a.printf("Search is by words alone. Vectors, and a model that was downloaded, are kept for when you turn it on again.\n")
	return nil
}

// setProvider writes the setting, and fails if something else overrides it here.
func (a *app) setProvider(w *workspace.Workspace, provider string) error {
	const key = "embeddings.provider"
	if err := config.Set(a.env, key, []string{provider}); err != nil {
		return err
	}
	now := config.Load(a.env, w.Project.Place())
	if now.Embeddings.Provider != provider {
		return fmt.Errorf("%s is set to %s in %s, but here it stays %s, as set by %s",
			key, provider, a.env.SettingsFile(), now.Embeddings.Provider, now.Origins[key])
	}
	return nil
}
