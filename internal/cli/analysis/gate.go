package analysis

import "github.com/urfave/cli/v2"

// gating lists this file's verbs.
func gating() []*cli.Command { return nil }
