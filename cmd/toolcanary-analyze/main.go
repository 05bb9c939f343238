// Command toolcanary-analyze is the analyze stage alone.
package main

import (
	"os"

	"toolcanary/internal/cli/analyzecmd"
	"toolcanary/internal/cli/app"
)

func main() { os.Exit(app.StageMain(analyzecmd.Command())) }
