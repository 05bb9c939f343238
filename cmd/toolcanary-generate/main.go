// Command toolcanary-generate is the generate stage alone. It builds without cgo.
package main

import (
	"os"

	"toolcanary/internal/cli"
)

func main() { os.Exit(cli.StageMain(cli.Generate())) }
