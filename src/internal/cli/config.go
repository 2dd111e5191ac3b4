package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v3"

	"carryover/src/internal/project/config"
	"carryover/src/internal/project/workspace"
	"carryover/src/internal/secret"
)

// setting is one key as config prints it.
type setting struct {
	Key      string `json:"key"`
	Value    any    `json:"value"`
	From     string `json:"from"`
	Variable string `json:"variable"`
	Meaning  string `json:"meaning"`
}

func (a *app) configCommand() *cli.Command {
	return &cli.Command{
		Name: "config", Usage: "show the settings in force, or change one", Flags: []cli.Flag{jsonFlag()},
		Action: a.reading(0, 0, a.showSettings),
		Commands: []*cli.Command{
			{Name: "get", Usage: "print one setting", ArgsUsage: "KEY", Action: a.reading(1, 1, a.getSetting)},
			{Name: "set", Usage: "write one setting into the settings file", ArgsUsage: "KEY VALUE…", Action: taking(2, -1, a.setSetting)},
			{Name: "path", Usage: "print where the settings file is", Action: func(context.Context, *cli.Command) error {
				a.printf("%s\n", a.env.SettingsFile())
				return nil
			}},
		},
	}
}

func (a *app) showSettings(cmd *cli.Command, w *workspace.Workspace) error {
	var all []setting
	for _, key := range w.Settings.Keys() {
		s := setting{key.Name, key.Shown(), cmp.Or(w.Settings.Origins[key.Name], "default"), key.Variable(), key.Meaning}
		text, ok := s.Value.(string)
		if ok {
			s.Value = secret.Redact(text) // an address can hold a password
		}
		all = append(all, s)
	}
	if cmd.Bool("json") {
		return errors.Join(a.printJSON(all), w.Settings.Broken)
	}
	a.printf("# settings for project %s; the file is %s\n", w.Project.Name, a.env.SettingsFile())
	for _, s := range all {
		if s.From != "default" {
			s.Meaning = "from " + s.From
		}
		a.printf("%-44s # %s\n", s.Key+": "+valueText(s.Value), s.Meaning)
	}
	return w.Settings.Broken
}

func (a *app) getSetting(cmd *cli.Command, w *workspace.Workspace) error {
	key, err := w.Settings.Key(cmd.Args().First())
	if err != nil {
		return usagef(cmd, "%v", err)
	}
	a.printf("%s\n", valueText(key.Shown()))
	return nil
}

func valueText(value any) string {
	list, ok := value.([]string)
	if ok {
		return "[" + strings.Join(list, ", ") + "]"
	}
	return secret.Redact(fmt.Sprint(value))
}

func (a *app) setSetting(cmd *cli.Command) error {
	if cmd.IsSet("project") {
		return usagef(cmd, "config set changes the setting for every project; for one, add a section under `projects:` in %s",
			a.env.SettingsFile())
	}
	err := config.Set(a.env, cmd.Args().First(), cmd.Args().Tail())
	if errors.Is(err, config.ErrBadValue) {
		return usagef(cmd, "%v", err)
	}
	if err == nil {
		a.printf("Set %s in %s.\n", cmd.Args().First(), a.env.SettingsFile())
	}
	return err
}
