//go:build unix

package proc

import (
	"cmp"
	"os"
	"os/exec"
	"syscall"
)

// StartGroup gives a program a process group of its own, so that a signal also reaches what npx or a shell started.
func StartGroup(command *exec.Cmd) error {
	command.SysProcAttr = cmp.Or(command.SysProcAttr, &syscall.SysProcAttr{})
	command.SysProcAttr.Setpgid = true
	return command.Start()
}

// TerminateGroup asks the group to end.
func TerminateGroup(leader *os.Process) { _ = syscall.Kill(-leader.Pid, syscall.SIGTERM) }

// KillGroup ends the group.
func KillGroup(leader *os.Process) { _ = syscall.Kill(-leader.Pid, syscall.SIGKILL) }
