// Command toolcanary-verify is the verify stage alone. It builds without cgo.
package main

import (
	"os"

	"toolcanary/internal/cli"
)

func main() { os.Exit(cli.StageMain(cli.Verify())) }
