//go:build interop

package e2e_test

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestInteropPythonExample(t *testing.T) {
	p := withStoredRun(t, "runs/default")
	script, err := filepath.Abs("../examples/python/read_run.py")
	if err != nil {
		t.Fatal(err)
	}
	out := p.exec(0, "python3", script, "runs/default").stdout
	p.wantText(out, strings.Split(p.csv(`SELECT concat_ws(' ', model, condition, if(arm = '', '-', arm) || ':', count(*), 'trials') FROM trials WHERE status = 'ok' GROUP BY model, condition, arm`), "\n")...)
	p.wantText(out, "scripted declared -: 10 trials, ", "canary get_ticket_api: "+p.csv("SELECT count(*) FROM calls WHERE tool = 'get_ticket_api'")+" calls")

	// With a damaged manifest the first half of the script still works, and its query fails.
	p.write("runs/default/manifest.json", "cut off")
	p.wantText(p.exec(1, "python3", script, "runs/default").stderr, "query exited with status 2")
}
