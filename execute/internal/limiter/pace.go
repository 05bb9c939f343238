package limiter

import (
	"context"

	"golang.org/x/time/rate"

	"toolcanary/internal/llm"
)

// Pace spaces requests evenly. The zero Pace never waits.
type Pace struct{ rate *rate.Limiter }

// NewPace takes 0 for no limit.
func NewPace(requestsPerMinute float64) Pace {
	if requestsPerMinute <= 0 {
		return Pace{}
	}
	return Pace{rate.NewLimiter(rate.Limit(requestsPerMinute/60), 1)}
}

// Wait returns when the next request may go. Unlike rate.Limiter's, it does not fail before ctx has ended.
func (p Pace) Wait(ctx context.Context) error {
	if p.rate == nil {
		return nil
	}
	return llm.Sleep(ctx, p.rate.Reserve().Delay())
}
