// Command toolcanary-analyze is the analyze stage alone.
package main

import (
	"os"

	"toolcanary/internal/cli"
	"toolcanary/internal/cli/analysis"
)

func main() { os.Exit(cli.StageMain(analysis.Analyze())) }
