package canary

import (
	"maps"
	"slices"
	"testing"

	"toolcanary/internal/tool/pool"
)

func TestEachTypeHasARuleAndWordsForTheReport(t *testing.T) {
	if ruled := slices.Sorted(maps.Keys(rules)); !slices.Equal(ruled, slices.Sorted(slices.Values(pool.Types))) {
		t.Errorf("there are rules for %v, but the types are %v", ruled, pool.Types)
	}
	for _, kind := range pool.Types {
		if about := kind.About(); about.Flaw == "" || about.Meaning == "" || about.Advice == "" {
			t.Errorf("%s lacks a text: %+v", kind, about)
		}
	}
}
