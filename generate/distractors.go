package generate

import (
	"toolcanary/internal/plan"
	"toolcanary/internal/pool"
)

// addDistractors fills in the plan's Distractors and Unrelated, and adds the generated distractors to tools.
func (in *inputs) addDistractors(*plan.Plan, *pool.Pool) error { return nil }
