package analysis

import "github.com/urfave/cli/v2"

// studying lists this file's verbs.
func studying() []*cli.Command { return nil }
