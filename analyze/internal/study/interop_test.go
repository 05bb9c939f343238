//go:build interop

package study

import (
	"os/exec"
	"testing"
)

func TestInteropEveryStatistic(t *testing.T) {
	var runs []string
	for _, d := range []design{varied, alone, ungraded} {
		dir, _ := d.analysed(t)
		runs = append(runs, dir.String())
	}
	output, err := exec.Command("python3", append([]string{"testdata/recompute.py"}, runs...)...).CombinedOutput()
	if t.Logf("%s", output); err != nil {
		t.Fatal(err)
	}
}
