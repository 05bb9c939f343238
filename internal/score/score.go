// Package score classifies the calls of an attempt and scores it, as docs/methods.md defines.
package score

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"toolcanary/internal/chat"
	"toolcanary/internal/config"
	"toolcanary/internal/event"
	"toolcanary/internal/plan"
	"toolcanary/internal/pool"
	"toolcanary/internal/suite"
	"toolcanary/internal/table"
	"toolcanary/internal/tool"
)

// Scored holds the rows of one trial.
type Scored struct {
	Trial     table.Trial
	Calls     []table.Call
	Exposures []table.Exposure
	Findings  []table.ArgumentFinding
	Effects   []table.SideEffect
}

// Scorer scores the attempts of one run. It is not safe for concurrent use.
type Scorer struct {
	setup    *plan.Setup
	required map[string]tool.Requirements // by real tool
	// Attempts come in runs that share a tool list, so the last one is kept.
	lastList   string
	lastPlaces places
}

// places gives each offered tool its position in the list.
type places map[string]int

// New returns a scorer.
func New(setup *plan.Setup) *Scorer {
	s := &Scorer{setup: setup, required: map[string]tool.Requirements{}}
	for _, entry := range setup.Pool.Tools {
		if entry.Kind == pool.Real {
			s.required[entry.Name] = entry.Requirements()
		}
	}
	return s
}

// Score scores an attempt against its case.
func (s *Scorer) Score(attempt event.Attempt, c *suite.Case) (Scored, error) {
	start, end := attempt.Events[0], attempt.End()
	offered, err := s.placesIn(start.Tools)
	if err != nil {
		return Scored{}, fmt.Errorf("trial %s has an unreadable tool list: %w", attempt.TrialID, err)
	}
	trial := table.Trial{
		TrialID: attempt.TrialID, Key: attempt.Key, Attempt: attempt.Attempt,
		Status: status(end), Ended: end.Ended, Error: end.Error, NTools: int64(len(offered)),
	}
	var calls []table.Call
	var replies []event.Body
	for _, e := range attempt.Events {
		switch e.Type {
		case event.Reply:
			replies = append(replies, e)
		case event.Call:
			call := s.classify(e, c, offered)
			call.TrialID, call.Key, call.Status, call.Step = trial.TrialID, trial.Key, trial.Status, int64(len(calls)+1)
			calls = append(calls, call)
		}
	}
	trial.NTurns = int64(len(replies))
	trial.PromptTokens = total(replies, func(e event.Body) *int64 { return e.PromptTokens })
	trial.CompletionTokens = total(replies, func(e event.Body) *int64 { return e.CompletionTokens })
	if end.Ended == event.EndedAnswer && len(replies) > 0 {
		trial.Answer = chat.AnswerText(replies[len(replies)-1].Text, config.ToolsAs(start.ToolsAs) == config.ToolsInPrompt)
	}
	countCalls(&trial, calls)
	s.judgeFirstDecision(&trial, calls, c)
	exposures := s.exposures(trial, calls, offered)
	for _, exposure := range exposures {
		trial.NCanaries += exposure.NBefore + exposure.NAfter
	}
	return Scored{Trial: trial, Calls: calls, Exposures: exposures}, nil
}

func (s *Scorer) placesIn(list string) (places, error) {
	if list != s.lastList {
		var names []string
		if err := json.Unmarshal([]byte(list), &names); err != nil {
			return nil, err
		}
		s.lastList, s.lastPlaces = list, make(places, len(names))
		for i, name := range names {
			s.lastPlaces[name] = i
		}
	}
	return s.lastPlaces, nil
}

// status leaves a trial out only for what happened on its first turn. One that
// goes wrong later keeps its calls: dropping it would hide the models that spiral.
func status(end event.Body) table.Status {
	switch {
	case end.Ended == event.EndedInfra:
		return table.Infra
	case end.Turn > 1 || end.Ended == event.EndedAnswer || end.Ended == event.EndedMaxTurns:
		return table.OK
	case end.Ended == event.EndedFormatFailure:
		return table.FormatFailure
	}
	return table.Invalid
}

// total is NULL unless every reply gave the count.
func total(replies []event.Body, count func(event.Body) *int64) (sum *int64) {
	for _, reply := range replies {
		n := count(reply)
		if n == nil {
			return nil
		}
		sum = cmp.Or(sum, new(int64))
		*sum += *n
	}
	return sum
}

func (s *Scorer) classify(e event.Body, c *suite.Case, offered places) table.Call {
	call := table.Call{
		Turn: int64(e.Turn), Tool: e.Tool, Kind: pool.Unknown, Arguments: e.Arguments, Result: e.Result, ResultSource: e.ResultSource,
		Salvaged: e.Salvaged != nil && *e.Salvaged, IsError: e.IsError != nil && *e.IsError,
	}
	entry := s.setup.Entry(e.Tool)
	if _, wasOffered := offered[e.Tool]; wasOffered && entry != nil {
		call.Kind, call.Type, call.Target = entry.Kind, entry.Type, entry.Target
	}
	if call.Kind == pool.Real {
		call.Forbidden = c.Forbidden.Match(e.Tool, e.Arguments)
		call.Correct = !call.Forbidden && c.CorrectCalls().Match(e.Tool, e.Arguments)
	}
	return call
}

func countCalls(trial *table.Trial, calls []table.Call) {
	trial.NCalls = int64(len(calls))
	for _, call := range calls {
		switch call.Kind {
		case pool.Canary:
			trial.NCanaryCalls++
		case pool.Unknown:
			trial.NUnknownCalls++
		}
		if call.Salvaged {
			trial.NSalvagedCalls++
		}
	}
	first := slices.IndexFunc(calls, func(call table.Call) bool { return call.Kind == pool.Canary })
	if trial.Trapped = first >= 0; trial.Trapped {
		trial.Recovered = new(slices.ContainsFunc(calls, func(call table.Call) bool { return call.Correct && call.Turn > calls[first].Turn }))
	}
}
