// Package app is what every program shares: start-up, signals, exit statuses and the common flags.
package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/urfave/cli/v3"

	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/s3"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/version"
)

// Main runs the full program with these verbs, and returns its exit status.
func Main(verbs ...*cli.Command) int {
	app := &cli.Command{
		Name:     "toolcanary",
		Usage:    "find out why a language model picks the wrong tool",
		Commands: verbs,
		Action: func(_ context.Context, c *cli.Command) error {
			if !c.Args().Present() {
				return cli.ShowRootCommandHelp(c)
			}
			var names []string
			for _, verb := range c.Root().Commands {
				names = append(names, verb.Name)
			}
			return fault.Input("", fmt.Sprintf("unknown verb %q", c.Args().First()), fault.Suggest(c.Args().First(), names))
		},
	}
	args := os.Args
	if len(args) > 1 {
		if verb := app.Command(args[1]); verb != nil {
			args = append(args[:2:2], flagsFirst(args[2:], verb.Flags)...)
		}
	}
	return run(app, args)
}

// StageMain runs a program that is one verb, and returns its exit status.
func StageMain(verb *cli.Command) int {
	name := "toolcanary-" + verb.Name
	app := &cli.Command{Name: name, Usage: verb.Usage, UsageText: name + " [options]", Flags: verb.Flags, Action: verb.Action, HideHelpCommand: true}
	return run(app, append(os.Args[:1:1], flagsFirst(os.Args[1:], verb.Flags)...))
}

func run(app *cli.Command, args []string) int {
	app.Version, app.DisableSliceFlagSeparator = version.String(), true
	defer relaxCollector()()
	app.ExitErrHandler = func(context.Context, *cli.Command, error) {}
	app.OnUsageError = usageError
	for _, verb := range app.Commands {
		verb.HideHelpCommand, verb.DisableSliceFlagSeparator = true, true
	}
	stoppers := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // a closed terminal does not reach the programs that were started in groups of their own
		stoppers = append(stoppers, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), stoppers...)
	defer stop()
	context.AfterFunc(ctx, stop) // so that a second Ctrl-C kills at once
	rundir.UseStore(s3.Opener(ctx, os.Stderr))

	err := app.Run(ctx, args)
	if exit, ok := errors.AsType[cli.ExitCoder](err); ok { // the library's own complaint, such as an unknown help topic
		err = fault.Input("", exit.Error(), "See "+app.Name+" --help.")
	}
	if err != nil && ctx.Err() != nil {
		err = fault.Incomplete("interrupted; everything finished so far is kept", "Run the same command to resume.")
	}
	if fault.IsDiskFull(err) {
		err = fault.Incomplete(err.Error(), "Free some space, then run the same command to resume. Nothing finished is lost.")
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s: %s\n", app.Name, display.Block(err.Error()))
	}
	return fault.ExitStatus(err)
}

func usageError(_ context.Context, c *cli.Command, err error, _ bool) error {
	return fault.Input("", err.Error(), "See "+c.FullName()+" --help.")
}
