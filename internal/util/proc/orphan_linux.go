package proc

import (
	"os/exec"
	"syscall"
)

// EndWithParent has a program that is yet to start killed when this one is, even by a signal that cannot be caught.
func EndWithParent(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
