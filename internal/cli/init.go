package cli

import "github.com/urfave/cli/v2"

// Starting lists this file's verbs.
func Starting() []*cli.Command { return nil }
