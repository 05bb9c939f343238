package cli

import "github.com/urfave/cli/v2"

// Linting lists this file's verbs.
func Linting() []*cli.Command { return nil }
