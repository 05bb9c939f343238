package tool

import (
	"strings"
	"testing"

	"toolcanary/internal/util/tree"
)

func TestABudgetEndsAtEitherLimit(t *testing.T) {
	for allowed, each := range map[int]Tool{MaxTools: {}, 64: {Schema: tree.Raw(strings.Repeat("x", 1<<20))}} {
		var budget Budget
		spent := 0
		for spent <= MaxTools && budget.Spend(each) == nil {
			spent++
		}
		if spent != allowed {
			t.Errorf("%d tools were allowed, want %d", spent, allowed)
		}
	}
}
