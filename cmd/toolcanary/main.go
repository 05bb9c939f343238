// Command toolcanary finds out why a language model picks the wrong tool.
package main

import (
	"os"

	"toolcanary/internal/cli/analysis"
)

func main() { os.Exit(analysis.Main()) }
