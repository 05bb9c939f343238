package cli

import (
	"context"
	"os"

	"github.com/urfave/cli/v3"

	"toolcanary/internal/rundir"
	"toolcanary/internal/workflow/refresh"
)

// refreshing has a verb make stale files again, as far as the stage last, where it would otherwise refuse them.
// The programs that are one stage do without it, since they link no other stage.
func refreshing(last rundir.Stage, verb *cli.Command) *cli.Command {
	action := verb.Action
	verb.Action = func(ctx context.Context, c *cli.Command) error {
		return refresh.Retry(ctx, c.String("run"), last, os.Stderr, func() error { return action(ctx, c) })
	}
	return verb
}
