package traces

import (
	"encoding/json"
	"os"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"toolcanary/internal/rundir/event"
)

func TestTauBenchAgreesWithASeparateWalk(t *testing.T) {
	path := sharedTrace(t, "tau-bench-airline.json")
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var trials []struct {
		TaskID int `json:"task_id"`
		Trial  int64
		Reward float64
		Traj   []struct {
			Content   string
			ToolCalls []struct {
				Function struct{ Name, Arguments string }
			} `json:"tool_calls"`
		}
	}
	if err := json.Unmarshal(content, &trials); err != nil {
		t.Fatal(err)
	}
	y := readPaths(t, path)
	if len(y.traces) != 8 || len(y.rejects) != 0 {
		t.Fatalf("%d traces, and rejects %v", len(y.traces), y.rejects)
	}
	calls := 0
	for i, trial := range trials {
		// The walk pairs by position and ignores ids, which repeat in this file.
		var want, got [][3]string
		for k, m := range trial.Traj {
			for n, c := range m.ToolCalls {
				want = append(want, [3]string{c.Function.Name, c.Function.Arguments, trial.Traj[k+1+n].Content})
			}
		}
		trace := y.traces[i]
		for _, e := range trace.Events {
			if e.Type == event.Call && e.ResultSource == event.FromLog {
				got = append(got, [3]string{e.Tool, e.Arguments, e.Result})
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("trial %d: %s", i, diff)
		}
		if trace.Task != strconv.Itoa(trial.TaskID) || *trace.Repeat != trial.Trial || *trace.Reward != trial.Reward || *trace.Success != (trial.Reward == 1) {
			t.Errorf("trial %d is task %s, repeat %d, reward %v", i, trace.Task, *trace.Repeat, *trace.Reward)
		}
		calls += len(got)
	}
	if calls != 58 {
		t.Errorf("%d calls, want 58", calls)
	}
}
