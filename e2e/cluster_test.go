//go:build interop || realmodel

package e2e_test

import (
	"strings"

	"toolcanary/internal/workflow/cluster/clustertest"
)

// join points the project's commands at a Temporal of their own.
func (p *project) join() *clustertest.Temporal {
	temporal := clustertest.StartTemporal(p)
	p.env = append(p.env, "TEMPORAL_ADDRESS="+temporal.Address, "TEMPORAL_NAMESPACE=default", "TEMPORAL_API_KEY=", "TOOLCANARY_CACHE="+p.TempDir())
	return temporal
}

// node starts a worker that shares no folder with any other, as if on a machine of its own.
func (p *project) node(args ...string) *clustertest.Process {
	p.Helper()
	command := p.command(args...)
	command.Dir = p.TempDir()
	command.Env = append(command.Env, "TOOLCANARY_CACHE="+command.Dir)
	worker := clustertest.Start(p, command)
	clustertest.Await(p, "a worker", func() bool { return strings.Contains(worker.Output(), "taking work") })
	return worker
}

// sweepNow triggers a schedule, and returns the run.
func (p *project) sweepNow(name string) string {
	p.Helper()
	return strings.TrimSpace(p.toolcanary(0, "schedule", "trigger", name, "--wait").stdout)
}
