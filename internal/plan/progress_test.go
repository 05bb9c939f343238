package plan

import (
	"slices"
	"testing"

	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
)

func allTrials(s *Setup) (keys []event.Key) {
	for _, model := range s.Models {
		keys = slices.AppendSeq(keys, Work{Setup: s, Progress: s.NewProgress()}.Trials(model.Name))
	}
	return keys
}

func outcome(key event.Key, attempt int32, ended event.Ending) event.Outcome {
	return event.Outcome{Header: event.Header{Key: key, Attempt: attempt}, Ended: ended}
}

var firstTrial = event.Key{Model: "native", Condition: "baseline", Seed: 1, CaseID: "who"}

func TestEachTrialHasAStateOfItsOwn(t *testing.T) {
	s := released(t, asItIs)
	keys, progress := allTrials(s), s.NewProgress()
	if len(keys) != 400 || s.NTrials() != 400 { // as the release counted
		t.Fatalf("%d trials are scheduled, and %d counted", len(keys), s.NTrials())
	}
	for _, key := range keys {
		if progress.Finished(key) {
			t.Fatalf("%+v was finished by another trial", key)
		}
		progress.Record(outcome(key, 1, event.EndedAnswer))
	}
	if left := (Work{Setup: s, Progress: progress}).Count("native"); left != 0 || progress.Unplanned != 0 {
		t.Errorf("%d trials are left, and %d unplanned", left, progress.Unplanned)
	}
}

func TestWhatProgressMakesOfOutcomes(t *testing.T) {
	type state struct {
		finished  bool
		attempts  int32
		unplanned int
	}
	failed, answered := outcome(firstTrial, 1, event.EndedInfra), outcome(firstTrial, 2, event.EndedAnswer)
	imported, otherSeed, otherRepeat, otherFailed := answered, answered, answered, failed
	imported.Origin, otherSeed.Seed, otherRepeat.Repeat, otherFailed.Seed = event.Imported, 9, 1, 9
	s := released(t, asItIs)
	for name, test := range map[string]struct {
		outcomes []event.Outcome
		want     state
	}{
		"a failure":               {[]event.Outcome{failed}, state{false, 1, 0}},
		"a retry":                 {[]event.Outcome{failed, answered}, state{true, 2, 0}},
		"a retry read first":      {[]event.Outcome{answered, failed}, state{true, 2, 0}},
		"a reply that is cut off": {[]event.Outcome{outcome(firstTrial, 1, event.EndedCutOff)}, state{true, 1, 0}},
		"an import":               {[]event.Outcome{imported}, state{false, 0, 0}},
		"trials of another plan":  {[]event.Outcome{otherSeed, otherRepeat, otherFailed}, state{false, 0, 2}},
	} {
		progress := s.NewProgress()
		for _, o := range test.outcomes {
			progress.Record(o)
		}
		if got := (state{progress.Finished(firstTrial), progress.Attempts(firstTrial), progress.Unplanned}); got != test.want {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
	}
}

// savedRun saves a setup as a run that has one attempt.
func savedRun(t *testing.T, s *Setup, header event.Header, ended event.Ending) *rundir.Dir {
	t.Helper()
	dir, err := rundir.Create(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if err := s.Save(dir, rundir.Manifest{}); err != nil {
		t.Fatal(err)
	}
	header.TrialID, header.Attempt, header.Fingerprint = header.ID(), 1, s.Fingerprinter().Of(header.Key)
	rows := []event.Event{{Header: header, Body: event.Body{Type: event.Start}}, {Header: header, Seq: 1, Body: event.Body{Type: event.End, Ended: ended}}}
	if err := rundir.WriteRows(dir, dir.EventsFile("0123456789abcdef"), rows); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestASetupMayContradictOnlyUnfinishedTrials(t *testing.T) {
	earlier, edited := released(t, asItIs), released(t, func(s *Setup) { s.Case("who").Prompt = "Who?" })
	for _, test := range []struct {
		setup  *Setup
		origin event.Origin
		ended  event.Ending
		want   string
	}{
		{earlier, event.Planned, event.EndedAnswer, ""},
		{edited, event.Planned, event.EndedInfra, ""},
		{edited, event.Planned, event.EndedAnswer, "its case changed\n    prompt\n      was: \"Which customer has the address lee@example.test?\"\n      now: \"Who?\""},
		{earlier, event.Imported, event.EndedAnswer, "came in by import, and the config plans trials of its own there"},
	} {
		_, err := test.setup.ReadProgress(savedRun(t, earlier, event.Header{Key: firstTrial, Origin: test.origin}, test.ended), earlier)
		wantError(t, err, test.want)
	}
}

func TestUnfinishedShardsAreNamed(t *testing.T) {
	s := released(t, asItIs)
	dir, progress := savedRun(t, s, event.Header{Key: firstTrial}, event.EndedInfra), s.NewProgress()
	for _, shard := range []Shard{{1, 4}, {2, 4}, {4, 4}} {
		if err := shard.MarkStarted(dir); err != nil {
			t.Fatal(err)
		}
		for _, model := range s.Models {
			for key := range (Work{Setup: s, Progress: progress, Shard: shard}).Trials(model.Name) {
				if shard.Index != 2 || model.Name != "bm25" {
					progress.Record(outcome(key, 1, event.EndedAnswer))
				}
			}
		}
	}
	got, err := s.UnfinishedShards(dir, progress)
	if want := []string{"shard 2/4 has 25 unfinished trials", "shard 3/4 is missing (100 trials)"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}

func TestFiltersKeepWhatMatches(t *testing.T) {
	s := released(t, asItIs)
	for _, test := range []struct {
		filter Filter
		trials int
		err    string
	}{
		{Filter{}, 400, ""},
		{Filter{Models: []string{"*t*e*"}}, 200, ""},
		// Two arms and two seeds.
		{Filter{Models: []string{"bm25"}, Conditions: []string{"baseline", "f?ll"}, Cases: []string{"who"}}, 2 * 2 * 2, ""},
		// Two draws, with and without the quota, attacked and not.
		{Filter{Models: []string{"bm25"}, Conditions: []string{"attack_rival"}}, 2 * 2 * 2, ""},
		{Filter{Cases: []string{"who", "delte"}}, 0, `Did you mean "delete"`},
		{Filter{Tags: []string{"crm"}}, 0, "There is nothing to choose from"},
	} {
		kept, err := s.Narrow(test.filter)
		wantError(t, err, test.err)
		if err == nil && len(allTrials(kept)) != test.trials {
			t.Errorf("%+v keeps %d trials, want %d", test.filter, len(allTrials(kept)), test.trials)
		}
	}
}

func TestAPairedPlanRunsEachCaseInOneStretch(t *testing.T) {
	s := released(t, func(s *Setup) { s.Paired, s.Models, s.Seeds, s.Attacks = true, s.Models[:1], []int64{1}, nil })
	var cases []string
	for _, key := range allTrials(s) {
		cases = append(cases, key.CaseID)
	}
	if got := slices.Compact(cases); !slices.Equal(got, []string{"delete", "who"}) {
		t.Errorf("the cases come in the order %v", got)
	}
}

func TestLoadGivesWhatWasSavedOrRefuses(t *testing.T) {
	s := released(t, asItIs)
	dir := savedRun(t, s, event.Header{Key: firstTrial}, event.EndedAnswer)
	if loaded, err := Load(dir); err != nil || !s.SameAs(loaded) {
		t.Fatalf("the setup came back changed: %v", err)
	}
	if err := dir.CommitBytes(rundir.CasesFile, []byte("[]")); err != nil {
		t.Fatal(err)
	}
	_, err := Load(dir)
	wantError(t, err, "cases.json: has changed since generate wrote it")
}
