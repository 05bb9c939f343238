//go:build unix

package source

import (
	"os"
	"os/exec"
	"syscall"
)

// startGroup gives a server a process group of its own, so that a signal also reaches what npx or a shell started.
func startGroup(command *exec.Cmd) error {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return command.Start()
}

func terminateGroup(leader *os.Process) { _ = syscall.Kill(-leader.Pid, syscall.SIGTERM) }

func killGroup(leader *os.Process) { _ = syscall.Kill(-leader.Pid, syscall.SIGKILL) }
