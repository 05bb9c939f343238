package choice

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"toolcanary/internal/util/tree"
)

// Reader reads distributions from one served model. It is safe for concurrent use.
type Reader struct {
	server  Server
	sampler Sampler
	opening opening
	pieces  sync.Map // the text of each token, by its id
}

// NewReader checks the settings, and learns from the lessons how the model writes an answer and a call. It may return a *Refusal.
func NewReader(ctx context.Context, server Server, params []tree.Field, answer Lesson, calls ...Lesson) (*Reader, error) {
	r := &Reader{server: server}
	defaults := server.sampler()
	if defaults.steps == nil {
		return nil, &Refusal{"the server does not tell its sampling settings at /props", "Let that page through, or upgrade llama-server."}
	}
	var err error
	if r.sampler, err = defaults.with(params); err != nil {
		return nil, err
	}
	if err := r.learnAnswer(ctx, answer); err != nil {
		return nil, err
	}
	for _, call := range calls {
		if err := r.learnCall(ctx, call); err != nil {
			return nil, err
		}
	}
	// llama.cpp starts its grammar at the marker, so without one there is none.
	r.sampler.grammar = r.sampler.grammar && r.opening.marker != ""
	return r, nil
}

// piece is the text of one token.
func (r *Reader) piece(ctx context.Context, token alternative) (string, error) {
	if token.text != "" {
		return token.text, nil
	}
	if known, found := r.pieces.Load(token.id); found {
		return known.(string), nil
	}
	text, err := r.server.text(ctx, []int{token.id})
	if err == nil {
		r.pieces.Store(token.id, text)
	}
	return text, err
}

// alternativesAfter generates so many of the likeliest tokens. Each place has its alternatives in falling order, and there is at least one place.
func (r *Reader) alternativesAfter(ctx context.Context, p *prompt, reply []int, tokens int) (generated, error) {
	got, err := r.server.generate(ctx, p, reply, generation{Sampler: greedy, most: tokens, alternatives: true})
	if err != nil {
		return got, err
	}
	// A token that was guessed ahead by a draft model comes with none.
	if i := slices.IndexFunc(got.alternatives, func(listed []alternative) bool { return len(listed) == 0 }); i >= 0 {
		got.alternatives = got.alternatives[:i]
	}
	if got.alternatives = got.alternatives[:min(len(got.alternatives), len(got.tokens))]; len(got.alternatives) == 0 {
		return got, &Refusal{"the server gives no log-probabilities", "Let it give 20 for each token (vLLM: --max-logprobs 20)."}
	}
	for _, listed := range got.alternatives {
		slices.SortFunc(listed, func(a, b alternative) int { return cmp.Or(cmp.Compare(b.logProb, a.logProb), cmp.Compare(a.id, b.id)) })
		// Servers add in single precision, which can pass 1 by a little.
		if total := sum(listed, alternative.probability); !(total > 0 && total < 1.02) {
			return got, &Refusal{"the server's log-probabilities do not add up to a probability", "Have it give raw ones (vLLM: --logprobs-mode raw_logprobs)."}
		}
	}
	return got, nil
}

func (a alternative) probability() float64 { return math.Exp(a.logProb) }
