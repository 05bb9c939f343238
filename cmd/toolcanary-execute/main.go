// Command toolcanary-execute is the execute stage alone. It builds without cgo.
package main

import (
	"os"

	"toolcanary/internal/cli/app"
	"toolcanary/internal/cli/executecmd"
)

func main() { os.Exit(app.StageMain(executecmd.Command())) }
