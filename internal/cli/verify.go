package cli

import (
	"os"

	"github.com/urfave/cli/v2"

	"toolcanary/nuxmv"
)

// Verify is the verb that checks the traces.
func Verify() *cli.Command {
	return Stage("verify", "compile the traces to SMV models and check their properties", func(c *cli.Context) error {
		return nuxmv.Run(c.Context, nuxmv.Options{Dir: c.String("run"), Log: os.Stderr})
	})
}
