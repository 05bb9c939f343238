package generate

import (
	"io"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/tool/pool"
)

func TestOnlyARunThatNeverReadInstructionsGoesOnWithoutThem(t *testing.T) {
	runWith := func(p plan.Plan) *plan.Setup { return plan.New(p, &pool.Pool{Tools: make([]pool.Entry, 1)}, nil) }
	for name, c := range map[string]struct {
		earlier *plan.Setup
		want    string
	}{
		"a new run":                     {nil, "Search first."},
		"a server that had none":        {runWith(plan.Plan{ReadsInstructions: true}), "Search first."},
		"a run that did not read them":  {runWith(plan.Plan{}), ""},
		"a run that had them in a file": {runWith(plan.Plan{Instructions: "Other."}), "Search first."},
	} {
		in := &inputs{Options: Options{Log: io.Discard}, instructions: "Search first.", config: &config.Config{}}
		in.config.Tools = []config.ToolSource{{MCP: &config.Server{}}}
		var p plan.Plan
		if in.addInstructions(&p, c.earlier); p.Instructions != c.want || p.ReadsInstructions != (c.want != "") {
			t.Errorf("%s: got %q, %v", name, p.Instructions, p.ReadsInstructions)
		}
	}
}
