package report

import (
	"slices"
	"testing"
)

func TestFoldedWarningsKeepEveryCountAndPlace(t *testing.T) {
	var all warnings
	all.add("baseline", "Trials left out: 23 of 360 (6.4%).", "Most trials called no tool (200 of 337), so a low rate says little.")
	all.add("control", "Trials left out: 24 of 360 (6.7%).", "No trial counts, so there is no rate.")
	all.add("full", "Trials left out: 24 of 360 (6.7%).", "Most trials called no tool (201 of 336), so a low rate says little.", "Unfinished trials: 1 of 360; run again to resume.")
	want := []string{
		"Warning: Trials left out: 23 of 360 (6.4%) for baseline; 24 of 360 (6.7%) for control and full.",
		"Warning: Most trials called no tool (200 of 337 for baseline; 201 of 336 for full), so a low rate says little.",
		"Warning for control: No trial counts, so there is no rate.",
		"Warning for full: Unfinished trials: 1 of 360; run again to resume.",
	}
	if got := all.folded(); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
