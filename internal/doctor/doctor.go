// Package doctor tests an endpoint before trials are spent on it.
package doctor

import (
	"context"

	"toolcanary/internal/chat"
	"toolcanary/internal/config"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
)

// Request is the first request of a trial.
type Request struct {
	Tools []tool.Tool // under their wire names
	// System is the system prompt before the tools add to it.
	System   string
	Messages []suite.Message
	Prompt   string
	// Label says which trial it is.
	Label string
}

// Subject is an endpoint, and what a plan will ask of it.
type Subject struct {
	Model   config.Model
	Client  *chat.Client
	Largest Request
	// MostTools is the length of the longest tool list, and AllTools every tool that some trial offers.
	MostTools int
	AllTools  []tool.Tool
}

// Examine runs the checks. Its requests are not trials.
func Examine(ctx context.Context, subject Subject) Report {
	_, err := subject.Client.Identify(ctx)
	return Report{err: err}
}
