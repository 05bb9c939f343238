package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/urfave/cli/v3"

	"toolcanary/generate"
	"toolcanary/ingest"
	"toolcanary/internal/cli/generatecmd"
	"toolcanary/internal/util/fault"
)

// generateOptions are those of the stage's own program, with the means to read logs, which only ingest has.
func generateOptions(c *cli.Command) generate.Options {
	opts := generatecmd.Options(c)
	opts.Import = importLog
	return opts
}

// importLog is generate.Options.Import. dir is gone by the time that a user reads an error, so no fix may point there.
func importLog(ctx context.Context, log, dir string) error {
	err := ingest.Import(ctx, ingest.ImportOptions{Dir: dir, From: []string{log}})
	if problem, ok := errors.AsType[*fault.Error](err); ok && strings.Contains(problem.Fix, dir) {
		problem.Fix = "Mend the log. Or keep what can be read with: toolcanary ingest --run DIR --from " + log + ", and name DIR in its place."
	}
	return err
}
