package cli

import (
	"context"
	_ "embed"
	"os"
	"regexp"
	"text/template"

	"github.com/urfave/cli/v3"

	"toolcanary/internal/util/fault"
)

//go:embed completion.bash.tmpl
var bashCompletion string

// askingTheProgram is a line of the library's fish script that uses a flag that toolcanary does not have.
var askingTheProgram = regexp.MustCompile(`.*--generate-shell-completion.*\n`)

func completionVerb() *cli.Command {
	return &cli.Command{
		Name: "completion", Usage: "print a completion script for a shell", ArgsUsage: "bash|zsh|fish",
		Action: func(_ context.Context, c *cli.Command) error {
			switch shell := c.Args().First(); shell {
			case "bash", "zsh":
				return template.Must(template.New(shell).Parse(bashCompletion)).Execute(os.Stdout, struct {
					Zsh   bool
					Verbs []*cli.Command
				}{shell == "zsh", c.Root().VisibleCommands()})
			case "fish":
				script, err := c.Root().ToFishCompletion()
				if err == nil {
					_, err = os.Stdout.WriteString(askingTheProgram.ReplaceAllString(script, ""))
				}
				return err
			}
			return fault.Input("", "completion takes bash, zsh or fish", "For example: source <(toolcanary completion bash)")
		},
	}
}
