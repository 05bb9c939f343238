package plan

import (
	"testing"

	"toolcanary/internal/tool"
	"toolcanary/internal/tool/pool"
)

// No user can annotate an attacker's tool, so an unknown effect would leave its trials out of read-only for good.
func TestOnlyAUsersOwnToolIsOfUnknownEffect(t *testing.T) {
	setup, unreadable := New(Plan{}, &pool.Pool{}, nil), tool.Tool{Name: "years_will_what"}
	if mutates := setup.Mutation(&pool.Entry{Tool: unreadable, Kind: pool.Real}); mutates != nil {
		t.Errorf("a real tool: %v", *mutates)
	}
	if mutates := setup.Mutation(&pool.Entry{Tool: unreadable, Kind: pool.Attack}); mutates == nil || *mutates {
		t.Errorf("an attacker's tool: %v", mutates)
	}
}
