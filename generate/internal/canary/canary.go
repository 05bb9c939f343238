// Package canary makes the pool of a run: for each real tool, six look-alikes
// that are each wrong along one axis. It also carries a user's edits from one
// pool to the next, and finds the canaries that would be right for a case.
package canary

import (
	"context"
	"io"

	"toolcanary/internal/config"
	"toolcanary/internal/doc"
)

// Options say how canaries are made.
type Options struct {
	Phrases config.Phrases
	// Examples holds, by real tool, the arguments that its granularity canary hardcodes.
	Examples map[string]doc.Raw
	// Reword is nil to reword by rule.
	Reword *Reworder
	// Log takes notes for the user, and may be nil.
	Log io.Writer
}

// Reworder is a model that rewords semantic and capability canaries.
type Reworder struct {
	Model       string
	Concurrency int
	// Ask returns the model's reply, which should be JSON that fits replySchema.
	Ask func(ctx context.Context, system, user string, replySchema doc.Raw) (string, error)
}
