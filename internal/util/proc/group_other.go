//go:build !unix

package proc

import (
	"os"
	"os/exec"
)

// StartGroup starts a program. Without process groups, only the program itself can be ended.
func StartGroup(command *exec.Cmd) error { return command.Start() }

// TerminateGroup is KillGroup.
func TerminateGroup(leader *os.Process) { KillGroup(leader) }

// KillGroup ends the program.
func KillGroup(leader *os.Process) { _ = leader.Kill() }
