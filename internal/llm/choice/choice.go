// Package choice reads the probability of each tool from a server that tells the probabilities of tokens.
//
// A reply is a path through a tree of tokens. The reader follows the likeliest path as far as the tool's name, and
// notes the other tokens that the user's settings could have sampled on the way:
//
//	<tool_call> {"name": "   get   _weather   0.55
//	                               _time      0.15
//	                         search           0.20
//	I                        sampled to its end, or to a call   0.10
//
// A token either settles the choice, or opens a branch, or begins text. The heaviest branch is followed next, until
// little is left. Text has too many paths to follow, so one is sampled and stands for them all. What was neither
// followed nor sampled is the open mass, and each tool's true probability is at most that much higher.
//
// opening.go learns how the model begins a call, sampler.go repeats the server's sampling, walk.go follows the
// tree, and each kind of server has a file for its routes.
package choice

import (
	"context"

	"toolcanary/internal/rundir/event"
)

// Distribution is what a model could do in one turn. Journals and caches store it under these keys.
type Distribution struct {
	// Choices are in order of probability, and have each tool once.
	Choices []Choice `json:"choices"`
	Open    float64  `json:"open"`
	// Preamble is the text or reasoning that was sampled ahead of a call.
	Preamble string `json:"preamble,omitempty"`
}

// Choice is a call, or an ending with its text.
type Choice struct {
	Tool string `json:"tool,omitempty"`
	// Arguments is "" where the call was read only as far as its name.
	Arguments string       `json:"arguments,omitempty"`
	Text      string       `json:"text,omitempty"`
	Ending    event.Ending `json:"ending,omitempty"`

	Probability float64 `json:"probability"`
	// Sampled is the part of Probability that rests on sampled text, and might go elsewhere another time.
	Sampled float64 `json:"sampled,omitempty"`
}

// Draw picks a choice by its probability, given a uniform number from 0 to 1.
func (d Distribution) Draw(uniform float64) Choice {
	return pick(d.Choices, func(c Choice) float64 { return c.Probability }, uniform)
}

func pick[T any](items []T, weight func(T) float64, uniform float64) T {
	left := uniform * sum(items, weight)
	for _, item := range items {
		if left -= weight(item); left < 0 {
			return item
		}
	}
	return items[len(items)-1]
}

func sum[T any](items []T, weight func(T) float64) (total float64) {
	for _, item := range items {
		total += weight(item)
	}
	return total
}

// Usage is what a server spent on a distribution.
type Usage struct {
	// Prompt and Cached are those of the first request. The later ones repeat that prompt, which the server has cached.
	Prompt, Cached, Generated int64
	ServedModel               string
}

// Refusal says why a server or a setting cannot give probabilities, and what would.
type Refusal struct{ Problem, Fix string }

func (r *Refusal) Error() string { return r.Problem }

// Post sends JSON to a path beside the server's /v1, and decodes the answer.
type Post func(ctx context.Context, path string, body []byte, answer any) error

// Server is the routes of one kind of server that work on tokens.
type Server interface {
	// render applies the chat template to a chat request.
	render(ctx context.Context, chat []byte) (*prompt, error)
	// generate continues a prompt and the tokens of the reply so far.
	generate(ctx context.Context, p *prompt, reply []int, how generation) (generated, error)
	// text spells tokens out, the special ones too.
	text(ctx context.Context, tokens []int) (string, error)
	// sampler has the server's order of steps, and its defaults as far as it tells them. It has no steps if those are not known.
	sampler() Sampler
}

// prompt is text or tokens, whichever the server renders.
type prompt struct {
	text   string
	tokens []int
	// context is the most tokens that the prompt and a reply may have together, where the server tells it here.
	context int
	// slot is the llama-server slot that has computed the prompt.
	slot *int
}

// generation says how to continue. With the zero Sampler it takes the likeliest tokens.
type generation struct {
	Sampler
	// most is the limit on tokens, or 0 for none.
	most int
	// stop, unless it is "", ends the generation once it has been written.
	stop string
	// alternatives asks for the likeliest tokens at each place.
	alternatives bool
}

// limit is for a reply that has so many tokens already. It is nil only if neither g nor the prompt's context sets one.
func (g generation) limit(p *prompt, replied int) *int {
	if room := max(1, p.context-len(p.tokens)-replied-1); p.context > 0 && (g.most == 0 || room < g.most) {
		return &room
	} else if g.most == 0 {
		return nil
	}
	return &g.most
}

func (g generation) stops() []string {
	if g.stop == "" {
		return []string{}
	}
	return []string{g.stop}
}

type generated struct {
	tokens []int
	// alternatives has a list for each of the first tokens, with their probabilities before any sampling step.
	alternatives [][]alternative
	cutOff       bool
	usage        Usage
}

type alternative struct {
	id      int
	logProb float64
	text    string // "" if the server does not tell it
}
