package e2e_test

import (
	"os"
	"testing"
)

// testdata/format-1 is examples/helpdesk on the baselines, as format 1 stored it. Never make it again.
func TestARunOfFormat1StillOpens(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	if err := os.CopyFS(p.path("runs/default"), os.DirFS("testdata/format-1")); err != nil {
		t.Fatal(err)
	}
	for _, stage := range []string{"ingest", "verify", "analyze"} {
		p.toolcanary(0, stage)
	}
	p.wantRows("select model, count(*), sum(n_canary_calls) from trials group by all order by 1", "bm25,12,6\nrandom,12,5")
	p.wantRows("select count(*) from events where type = 'call'", "24")
	p.wantText(p.toolcanary(0, "show", "51d6ace58f5c9160").stdout, "call internal_update_ticket [prerequisite canary of update_ticket]")
}
