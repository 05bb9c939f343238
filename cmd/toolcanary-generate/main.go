// Command toolcanary-generate is the generate stage alone. It builds without cgo.
package main

import (
	"os"

	"toolcanary/internal/cli/app"
	"toolcanary/internal/cli/generatecmd"
)

func main() { os.Exit(app.StageMain(generatecmd.Command(generatecmd.Options))) }
