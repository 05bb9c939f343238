package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"

	"toolcanary/internal/util/tree"
)

// roles are the jobs for which this program starts itself again, as: bench ROLE JSON.
var roles = map[string]func(context.Context, []byte) error{
	launchRole: role(launch),
	serveRole:  role(serve),
	loopRole:   role(loop),
}

const (
	launchRole = "_launch"
	serveRole  = "_serve"
	loopRole   = "_loop"
)

func role[T any](work func(context.Context, T) error) func(context.Context, []byte) error {
	return func(ctx context.Context, encoded []byte) error {
		var settings T
		if err := json.Unmarshal(encoded, &settings); err != nil {
			return err
		}
		return work(ctx, settings)
	}
}

// self is the command line that gives this program a role.
func self(role string, settings any) []string {
	program, err := os.Executable()
	if err != nil {
		program = os.Args[0]
	}
	return []string{program, role, tree.Compact(settings)}
}

// program is a process to measure.
type program struct {
	Args []string
	Dir  string
	Env  []string // nil inherits the environment
}

// usage is what a process took, from its start to its exit.
type usage struct {
	Wall, CPU time.Duration
	PeakBytes int64
	Log       string `json:"-"` // all that it printed
}

// measure runs p through a launcher. Linux starts a child's peak memory at that of
// its parent, so the parent must be a process that has done nothing else.
func (p program) measure(ctx context.Context) (used usage, err error) {
	args := self(launchRole, p)
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // so that it stops its child
	var output bytes.Buffer
	cmd.Stderr = &output
	report, err := cmd.Output()
	if err != nil {
		return used, fmt.Errorf("%s failed: %w\n%s", p.Args[0], err, tail(output.Bytes()))
	}
	used.Log = output.String()
	err = json.Unmarshal(report, &used)
	return used, err
}

func tail(output []byte) []byte { return output[max(0, len(output)-3000):] }

func launch(ctx context.Context, p program) error {
	cmd := exec.CommandContext(ctx, p.Args[0], p.Args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = p.Dir, p.Env, os.Stderr, os.Stderr
	started := time.Now()
	if err := cmd.Run(); err != nil {
		return err
	}
	state := cmd.ProcessState
	used := usage{Wall: time.Since(started), CPU: state.UserTime() + state.SystemTime(), PeakBytes: state.SysUsage().(*syscall.Rusage).Maxrss}
	if runtime.GOOS != "darwin" { // which alone counts in bytes
		used.PeakBytes *= 1024
	}
	return json.NewEncoder(os.Stdout).Encode(used)
}
