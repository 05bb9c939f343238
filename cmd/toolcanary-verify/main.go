// Command toolcanary-verify is the verify stage alone. It builds without cgo.
package main

import (
	"os"

	"toolcanary/internal/cli/app"
	"toolcanary/internal/cli/verifycmd"
)

func main() { os.Exit(app.StageMain(verifycmd.Command())) }
