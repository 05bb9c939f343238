// Command toolcanary finds out why a language model picks the wrong tool.
package main

import (
	"os"

	"toolcanary/internal/cli"
)

func main() { os.Exit(cli.Main()) }
