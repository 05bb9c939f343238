//go:build !linux

package proc

import "os/exec"

// EndWithParent does nothing: only Linux can tie a program's life to its parent's.
func EndWithParent(*exec.Cmd) {}
