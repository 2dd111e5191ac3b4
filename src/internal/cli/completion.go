package cli

import (
	"context"
	"io"

	"github.com/urfave/cli/v3"
)

// withoutBashCompletion replaces the one function of the library's script that
// needs the bash-completion package. Its caller has set every variable already.
const withoutBashCompletion = `
declare -F _comp_initialize >/dev/null || declare -F _get_comp_words_by_ref >/dev/null ||
  __carryover_init_completion() { COMPREPLY=(); }
`

func (a *app) configureCompletion(completion *cli.Command) {
	completion.Category = setUp
	completion.Hidden = false
	completion.Usage = "print a completion script for bash, zsh, fish or pwsh"
	completion.Writer = a.stdout
	bash := completion.Command("bash")
	script := bash.Action
	bash.Action = func(ctx context.Context, cmd *cli.Command) error {
		if err := script(ctx, cmd); err != nil {
			return err
		}
		_, err := io.WriteString(a.stdout, withoutBashCompletion)
		return err
	}
}
