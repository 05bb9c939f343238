//go:build !unix

package source

import (
	"os"
	"os/exec"
)

// Without process groups, only the server itself can be ended.

func startGroup(command *exec.Cmd) error { return command.Start() }

func terminateGroup(leader *os.Process) { killGroup(leader) }

func killGroup(leader *os.Process) { _ = leader.Kill() }
