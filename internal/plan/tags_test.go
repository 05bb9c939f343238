package plan

import (
	"slices"
	"testing"

	"toolcanary/internal/suite"
	"toolcanary/internal/tool/pool"
)

func TestTagsMatchInAnyLetterCase(t *testing.T) {
	cases := []suite.Case{
		{ID: "a", Tags: []string{"Billing", "ΤΙΜΟΣ"}}, {ID: "b", Tags: []string{"billing", "BILLING"}}, {ID: "c", Tags: []string{"τιμος", "Rückgabe"}},
	}
	setup := New(Plan{CaseIDs: []string{"a", "b", "c"}}, &pool.Pool{}, cases)
	for pattern, want := range map[string][]string{"billing": {"a", "b"}, "BILL*": {"a", "b"}, "τιμος": {"a", "c"}, "RÜCKGABE": {"c"}} {
		kept, err := setup.Narrow(Filter{Tags: []string{pattern}})
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(kept.CaseIDs, want) {
			t.Errorf("--tags %s keeps %v, want %v", pattern, kept.CaseIDs, want)
		}
	}
	if got := slices.Concat(setup.Case("b").Tags, setup.Case("c").Tags); !slices.Equal(got, []string{"Billing", "ΤΙΜΟΣ", "Rückgabe"}) {
		t.Errorf("results would be split by %v", got)
	}
	if cases[1].Tags[0] != "billing" {
		t.Error("the caller's cases were changed")
	}
	if _, err := setup.Narrow(Filter{Cases: []string{"A"}}); err == nil {
		t.Error("an id matched in another letter case")
	}
}
