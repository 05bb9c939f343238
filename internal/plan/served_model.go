package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"toolcanary/internal/util/fault"
)

// ErrServedChanged is the cause of an error from CheckServed.
var ErrServedChanged = errors.New("the served model changed")

// CheckServed refuses to pool replies from the served model now with a model's earlier ones, which came under
// the names in before, unless it is among those or the user has accepted it.
func (p *Plan) CheckServed(model string, before []string, now string) error {
	if len(before) == 0 || slices.Contains(before, now) || slices.ContainsFunc(p.AcceptServed, func(pattern string) bool { return Matches(pattern, now) }) {
		return nil
	}
	return &fault.Error{
		Place: fmt.Sprintf("model %q", model), Status: fault.StatusBadInput, Cause: ErrServedChanged,
		Problem: fmt.Sprintf("its server answers as %q, and its earlier replies in this run came from %q", now, strings.Join(before, ", ")),
		Fix: "No trial of the new one was added. Serve the earlier one again, or start a new run with --run NEW_DIR, and with a new cache if it has one. " +
			"If they are one model, list their names under accept_served in the config, or give them to --accept-served on run or generate.",
	}
}
