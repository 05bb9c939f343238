// Package doctor tests an endpoint before trials are spent on it. It also meets
// scripted servers and models that follow no instruction, so a check fails only
// on proof, and otherwise warns.
package doctor

import (
	"context"
	"errors"
	"fmt"

	"toolcanary/internal/config"
	"toolcanary/internal/llm"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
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
	Client  *llm.Client
	Largest Request
	// MostTools is the length of the longest tool list, and AllTools every tool that some trial offers.
	MostTools int
	AllTools  []tool.Tool
}

// SubjectOf says what a plan will ask of any endpoint. The caller sets Model and Client.
func SubjectOf(setup *plan.Setup) Subject {
	key, mostTools, all := setup.Extent()
	c := setup.Case(key.CaseID)
	return Subject{MostTools: mostTools, AllTools: all, Largest: Request{
		Tools: setup.Offer(key).Shown, System: setup.SystemPromptOf(key), Messages: setup.Earlier(c), Prompt: c.Prompt,
		Label: fmt.Sprintf("case %q under %s", c.ID, key.Condition),
	}}
}

// exam is one pass through the checks.
type exam struct {
	Subject
	server llm.Server
	report Report
	// base is the request that the checks build on, and first its outcome. It is the largest, or a simplified one if that alone fails.
	base       Request
	first      outcome
	simplified bool
}

// Examine runs the checks until one fails. Its requests are not trials.
func Examine(ctx context.Context, subject Subject) Report {
	e := &exam{Subject: subject, base: subject.Largest}
	e.report.place = fmt.Sprintf("model %q at %s", subject.Model.Name, subject.Model.URL)
	e.report.measured = subject.Model.Measure == config.Probabilities
	for _, run := range []func(context.Context){e.checkAnswers, e.checkFit, e.checkTools, e.checkSecondTurn, e.checkSchemas, e.checkProbabilities} {
		if run(ctx); ctx.Err() != nil {
			return Report{err: ctx.Err()}
		}
		if e.report.err != nil {
			break
		}
	}
	return e.report
}

// outcome is what became of one request. At most one of failure and stop is set.
type outcome struct {
	conversation *llm.Conversation
	reply        llm.Reply
	failure      *llm.Failure
	stop         error // would stop a run
}

func (e *exam) inPrompt() bool { return e.Model.ToolsAs == config.ToolsInPrompt }

// ask sends a request as a trial would, apart from the cap on the reply.
func (e *exam) ask(ctx context.Context, request Request, maxTokens int) outcome {
	return e.send(ctx, e.conversationOf(request), maxTokens)
}

func (e *exam) conversationOf(request Request) *llm.Conversation {
	toolbox := llm.NoTools(e.Model)
	if len(request.Tools) > 0 {
		toolbox = llm.NewToolbox(request.Tools, e.Model)
	}
	conversation := toolbox.Begin()
	if system := toolbox.SystemPrompt(request.System); system != "" {
		conversation.Say("system", system)
	}
	for _, earlier := range request.Messages {
		conversation.Recall(earlier)
	}
	conversation.Say("user", request.Prompt)
	return conversation
}

const greeting = "Say OK."

// offer greets the model with tools. In the prompt, they go only as far as the
// reply schema: the listing costs time, and no server refuses it.
func (e *exam) offer(ctx context.Context, tools []tool.Tool, maxTokens int) outcome {
	conversation := llm.NewToolbox(tools, e.Model).Begin()
	conversation.Say("user", greeting)
	return e.send(ctx, conversation, maxTokens)
}

func (e *exam) send(ctx context.Context, conversation *llm.Conversation, maxTokens int) outcome {
	conversation.KeepShort(maxTokens)
	o := outcome{conversation: conversation}
	response, err := e.Client.Complete(ctx, conversation)
	if failure, failed := errors.AsType[*llm.Failure](err); failed {
		o.failure = failure
	} else if o.stop = err; err == nil {
		o.reply = conversation.Read(response)
	}
	return o
}

func (o outcome) ended(ending event.Ending) bool {
	return o.failure != nil && o.failure.Ending == ending
}

// taken says that the request reached the model, whatever the model made of it.
func (o outcome) taken() bool {
	return o.stop == nil && (o.failure == nil || o.ended(event.EndedFormatFailure) || o.ended(event.EndedCutOff))
}

func (o outcome) refused() bool { return o.ended(event.EndedRefused) }

func (o outcome) tooLong() bool {
	return o.ended(event.EndedContext) || errors.Is(o.stop, llm.ErrPromptCut)
}

// tokens is the size of the prompt, or 0 if it was not told.
func (o outcome) tokens() int { return int(table.Value(o.reply.PromptTokens)) }

// problem says why the request was not taken.
func (o outcome) problem() string {
	if o.failure != nil {
		return o.failure.Message
	}
	problem, _ := parts(o.stop)
	return problem
}
