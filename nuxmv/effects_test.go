package nuxmv

import (
	"fmt"
	"testing"

	"toolcanary/internal/rundir/table"
)

func TestACallOfUnknownEffectHidesNoMutationAndClearsNoTrial(t *testing.T) {
	for _, c := range []struct {
		readOnly  *bool
		mutations [2]*bool
		want      string
	}{
		{new(true), [2]*bool{new(false), new(false)}, "true"},
		{new(true), [2]*bool{new(false), nil}, "unknown"},
		{new(true), [2]*bool{new(true), nil}, "false"},
		{new(false), [2]*bool{new(true), nil}, "true"},
		{nil, [2]*bool{new(true), new(false)}, "unknown"},
	} {
		f := facts{cases: []table.Case{{CaseID: "t1", ReadOnly: c.readOnly}, {CaseID: "t2", ReadOnly: new(true)}}}
		f.add("m", "t1", table.OK, "one", "two")
		f.add("m", "t2", table.OK, "good")
		f.calls[0].Mutation, f.calls[1].Mutation = c.mutations[0], c.mutations[1]
		dir := f.write(t, t.TempDir())
		mustRun(t, dir)
		verdicts, err := table.Verdicts.Read(dir)
		if err != nil {
			t.Fatal(err)
		}
		got := "no verdict"
		for _, v := range verdicts {
			if v.Formula == "G !unwanted_mutation" {
				if got = "unknown"; v.Holds != nil {
					got = fmt.Sprint(*v.Holds)
				}
			}
		}
		if got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
