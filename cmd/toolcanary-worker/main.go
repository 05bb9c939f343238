// Command toolcanary-worker runs a sweep's trials beside an inference server. It builds without cgo.
package main

import (
	"os"

	"toolcanary/internal/cli"
	"toolcanary/internal/cli/fleet"
)

func main() { os.Exit(cli.StageMain(fleet.Worker(nil))) }
