// Command toolcanary-worker runs a sweep's trials beside an inference server. It builds without cgo.
package main

import (
	"os"

	"toolcanary/internal/cli/app"
	"toolcanary/internal/cli/clustercmd"
)

func main() { os.Exit(app.StageMain(clustercmd.Worker(nil))) }
