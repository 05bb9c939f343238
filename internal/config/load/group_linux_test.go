package load

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestAStubbornServerAndItsChildAreEnded(t *testing.T) {
	t.Parallel()
	from := quirky(t, "parent")
	wantServed(t, from)
	pids, err := os.ReadFile(filepath.Join(from.MCP.Dir, "pids"))
	if err != nil || len(strings.Fields(string(pids))) != 2 {
		t.Fatalf("got %q, %v", pids, err)
	}
	for pid := range strings.FieldsSeq(string(pids)) {
		for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(10 * time.Millisecond) {
			if stat, err := os.ReadFile("/proc/" + pid + "/stat"); err != nil || strings.Contains(string(stat), ") Z ") {
				break
			} else if time.Now().After(deadline) {
				t.Fatalf("still running: %s", stat)
			}
		}
	}
}
