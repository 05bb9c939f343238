package e2e_test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestSweepStopsAtALossUntilItIsAccepted(t *testing.T) {
	t.Parallel()
	s := newSwept(t, "")
	s.night(0, 0, 1)
	s.night(0, 0, 1)
	first, second := "nights/"+filepath.Base(s.runs()[0]), "nights/"+filepath.Base(s.runs()[1])
	events, _ := filepath.Glob(s.path(first + "/events/*"))
	s.serve(lured)
	s.requests.Store(0)
	move := func(from, to string) {
		t.Helper()
		if err := os.Rename(s.path(from), s.path(to)); err != nil {
			t.Fatal(err)
		}
	}
	for lost, named := range map[string]string{
		"nights/sweep.json":           "sweep.json is missing",
		first:                         filepath.Base(first) + " is missing",
		first + "/case_means.parquet": "has lost case_means.parquet",
		second + "/pool.json":         "has lost pool.json",
		first + "/events/" + filepath.Base(events[0]): "events/",
	} {
		move(lost, "aside")
		out, said := s.night(2, 1, 0)
		s.wantText(out.stderr, named, "toolcanary nights --accept-loss --runs nights")
		s.wantText(said, named)
		move("aside", lost)
	}
	if s.requests.Load() != 0 {
		t.Errorf("%d requests were made for nights that could not be compared", s.requests.Load())
	}

	move(first, "aside")
	s.toolcanary(0, "nights", "--runs", "nights", "--pin", "latest") // another mark is no consent
	s.night(2, 1, 0)
	s.toolcanary(0, "nights", "--runs", "nights", "--accept-loss")
	_, said := s.night(1, 1, 1)
	s.wantText(said, "m got worse", "1 night, up to "+filepath.Base(second))

	move("nights/sweep.json", "ledger")
	s.toolcanary(0, "nights", "--runs", "nights", "--accept-loss")
	out, _ := s.night(0, 0, 1)
	s.wantText(out.stdout, "This one starts its reference")
}
