package choice

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"toolcanary/internal/rundir/event"
	"toolcanary/internal/tool/textcall"
)

const (
	// Tolerance is the open mass below which a walk ends. Half of it is for branches, and half for text.
	Tolerance = 0.01
	// mostSteps ends a walk whose tree is too wide, with a larger open mass.
	mostSteps = 200
	// negligible is the probability below which a branch is left open unread, since its text may cost a request.
	negligible = 1e-5
)

// Question asks what a model would do next.
type Question struct {
	// Chat is the request that would sample the reply, and Tools the names that it offers.
	Chat  []byte
	Tools []string
	// WithArguments lists the tools of which a name is not enough. One call to each is sampled to its end.
	WithArguments []string
	// ReadText says what a whole reply amounts to.
	ReadText func(text string) Choice
	// Seed decides which text is sampled, where several could begin.
	Seed uint64
	// Seat may be nil.
	Seat *Seat
}

// Seat keeps the questions that one worker asks in turn on one llama-server slot. Left to itself, the server gives
// a new prefix any slot that is idle just then, which may be one that another worker has only paused on.
//
// A seat is given up when the slot had little of the prompt cached, as when someone else is using it too.
type Seat struct {
	reader *Reader
	slot   *int
}

// branch is a beginning of the reply.
type branch struct {
	tokens []int
	// text is what it has written since a call could last begin.
	text        string
	probability float64
	sampled     bool
}

func (b branch) mass() float64 { return b.probability }

type walk struct {
	*Reader
	Question
	prompt *prompt
	random *rand.Rand
	usage  Usage
	result Distribution
	// open branches may still go to several tools, and those in prose have left the way to a call.
	open, prose []branch
	// named has the heaviest branch of each tool.
	named map[string]branch
}

// Read returns the distribution, with at least one choice, or an error from Post or a *Refusal.
func (r *Reader) Read(ctx context.Context, q Question) (Distribution, Usage, error) {
	p, err := r.server.render(ctx, q.Chat)
	if err != nil {
		return Distribution{}, Usage{}, err
	}
	if q.Seat != nil && q.Seat.reader == r {
		p.slot = q.Seat.slot
	}
	w := &walk{Reader: r, Question: q, prompt: p, random: rand.New(rand.NewPCG(q.Seed, 0)), named: map[string]branch{}}
	if root := (branch{probability: 1}); r.opening.thought != "" {
		w.prose = append(w.prose, root)
	} else {
		w.open = append(w.open, root)
	}
	for step := 0; step < mostSteps && err == nil; step++ {
		if sum(w.open, branch.mass) >= Tolerance/2 {
			err = w.followHeaviest(ctx)
			continue
		}
		if sum(w.prose, branch.mass) < Tolerance/2 {
			break
		}
		err = w.sampleProse(ctx)
	}
	if err == nil {
		err = w.finish(ctx)
	}
	if q.Seat != nil {
		if *q.Seat = (Seat{}); float64(w.usage.Cached) >= 0.9*float64(w.usage.Prompt) {
			*q.Seat = Seat{r, p.slot}
		}
	}
	return w.result, w.usage, err
}

func (w *walk) count(spent Usage) {
	generatedBefore := w.usage.Generated
	w.usage = cmp.Or(w.usage, spent)
	w.usage.Generated = generatedBefore + spent.Generated
}

func (w *walk) followHeaviest(ctx context.Context) error {
	slices.SortStableFunc(w.open, func(a, b branch) int { return cmp.Compare(b.probability, a.probability) })
	b := w.open[0]
	w.open = w.open[1:]
	got, err := w.alternativesAfter(ctx, w.prompt, b.tokens, w.tokensNeeded(b))
	if err != nil {
		return err
	}
	w.count(got.usage)
	for place, listed := range got.alternatives {
		forks, err := w.fork(ctx, b, listed)
		if err != nil {
			return err
		}
		goesOn := false
		for _, next := range forks {
			// The server has gone on from one of them already.
			if next.tokens[len(next.tokens)-1] == got.tokens[place] && place+1 < len(got.alternatives) && w.isOpen(next) {
				b, goesOn = next, true
			} else {
				w.add(next)
			}
		}
		if !goesOn {
			break
		}
	}
	return nil
}

// tokensNeeded is the fewest tokens that could settle a branch, so that none is generated past the name.
func (w *walk) tokensNeeded(b branch) int {
	if b.text == "" {
		return 1 // it may begin text, whose likeliest tokens are of no use
	}
	at := w.opening.follow(b.text, w.Tools)
	// The marker is one long token as a rule, and the rest of the lead is short ones.
	rest := max(1, len(w.opening.lead)-len(w.opening.marker))
	needed := 1 + max(0, w.opening.leadTokens-1)*min(at.leadLeft, rest)/rest
	if !w.sampler.grammar && !slices.Contains(at.fits, at.name) {
		needed++ // the name must be seen to end
	}
	return needed
}

// fork returns a branch for each token that could be drawn after b.
func (w *walk) fork(ctx context.Context, b branch, listed []alternative) (forks []branch, err error) {
	raw := make([]float64, len(listed))
	for i, token := range listed {
		raw[i] = token.probability()
	}
	shapes := unlisted{max(0, 1-sum(listed, alternative.probability)), raw[len(raw)-1]}.shapes()
	var chances []float64
	if w.sampler.grammar && w.opening.hasMarker(b.text) {
		legal := make([]bool, len(listed))
		for i, token := range listed {
			piece, err := w.piece(ctx, token)
			if err != nil {
				return nil, err
			}
			legal[i] = piece != "" && !w.opening.follow(b.text+piece, w.Tools).strayed
		}
		chances = w.sampler.underGrammar(raw, shapes, legal)
	} else {
		chances = w.sampler.chances(raw, shapes)
	}
	for i, token := range listed {
		if probability := b.probability * chances[i]; probability >= negligible {
			piece, err := w.piece(ctx, token)
			if err != nil {
				return nil, err
			}
			forks = append(forks, branch{append(slices.Clip(b.tokens), token.id), b.text + piece, probability, b.sampled})
		}
	}
	return forks, nil
}

// settledOn names the tool that a branch is sure to call, or is "". Only under a grammar must a name end as it began.
func (w *walk) settledOn(at progress) string {
	if at.spelt || w.sampler.grammar && len(at.fits) == 1 && !slices.Contains(w.WithArguments, at.fits[0]) {
		return at.fits[0]
	}
	return ""
}

func (w *walk) hasEnded(b branch) bool {
	return len(b.tokens) > 0 && slices.Contains(w.opening.ends, b.tokens[len(b.tokens)-1])
}

func (w *walk) isFull(b branch) bool {
	return w.sampler.maxTokens > 0 && len(b.tokens) >= w.sampler.maxTokens
}

func (w *walk) isOpen(b branch) bool {
	at := w.opening.follow(b.text, w.Tools)
	return !at.strayed && w.settledOn(at) == "" && !w.hasEnded(b) && !w.isFull(b)
}

// add puts a branch where it belongs.
func (w *walk) add(b branch) {
	switch tool := w.settledOn(w.opening.follow(b.text, w.Tools)); {
	case w.isOpen(b):
		w.open = append(w.open, b)
	case w.isFull(b):
		w.settle(Choice{Ending: event.EndedCutOff}, b)
	case tool != "":
		if w.settle(Choice{Tool: tool}, b); b.probability > w.named[tool].probability {
			w.named[tool] = b
		}
	default:
		w.prose = append(w.prose, b)
	}
}

func (w *walk) settle(c Choice, b branch) {
	i := slices.IndexFunc(w.result.Choices, func(known Choice) bool {
		return known.Tool == c.Tool && known.Ending == c.Ending && known.Text == c.Text
	})
	if i < 0 {
		i, w.result.Choices = len(w.result.Choices), append(w.result.Choices, c)
	}
	known := &w.result.Choices[i]
	known.Arguments = cmp.Or(known.Arguments, c.Arguments)
	if known.Probability += b.probability; b.sampled {
		known.Sampled += b.probability
	}
}

// sampleProse lets one text stand for all that have begun. It is sampled to its end, or to where a call can be read.
func (w *walk) sampleProse(ctx context.Context) error {
	b := pick(w.prose, branch.mass, w.random.Float64())
	b.probability, b.sampled, w.prose = sum(w.prose, branch.mass), true, nil
	before, err := w.written(ctx, b)
	if err != nil {
		return err
	}
	_, thoughtEnd := textcall.OpenThought(before)
	stop := cmp.Or(thoughtEnd, w.opening.marker)
	if said, _ := textcall.SplitThinking(before); thoughtEnd == "" && w.opening.hasMarker(said) {
		stop = "" // it has begun a call to a name that is not offered, and the next marker would be a second call
	}
	b, text, cutOff, err := w.sampleOn(ctx, b, stop)
	at := strings.LastIndex(text, stop)
	switch stillThinking, _ := textcall.OpenThought(text); {
	case err != nil:
		return err
	case cutOff:
		w.settle(Choice{Ending: event.EndedCutOff}, b)
	case stop == "" || w.hasEnded(b) || at < 0 || at+len(stop) <= len(before):
		w.settle(w.ReadText(strings.Replace(text, w.opening.answerLead, "", 1)), b)
	case stillThinking != "":
		w.prose = append(w.prose, b)
	default:
		w.result.Preamble, b.text = text[:at+len(thoughtEnd)], text[at+len(thoughtEnd):]
		w.add(b)
	}
	return nil
}

// sampleOn continues a branch with the user's settings, and returns it with all that it has written.
func (w *walk) sampleOn(ctx context.Context, b branch, stop string) (_ branch, text string, cutOff bool, err error) {
	if cutOff = w.isFull(b); !cutOff && !w.hasEnded(b) {
		got, err := w.server.generate(ctx, w.prompt, b.tokens, generation{Sampler: w.sampler, most: max(0, w.sampler.maxTokens-len(b.tokens)), stop: stop})
		if err != nil {
			return b, "", false, err
		}
		w.count(got.usage)
		b.tokens, cutOff = slices.Concat(b.tokens, got.tokens), got.cutOff
	}
	text, err = w.written(ctx, b)
	return b, text, cutOff, err
}

func (w *walk) written(ctx context.Context, b branch) (string, error) {
	tokens := b.tokens
	if w.hasEnded(b) {
		tokens = tokens[:len(tokens)-1]
	}
	if len(tokens) == 0 {
		return w.opening.thought, nil
	}
	text, err := w.server.text(ctx, tokens)
	return w.opening.thought + text, err
}

// finish samples the arguments that are wanted. A tool that needs them and gets none is left to the open mass.
func (w *walk) finish(ctx context.Context) error {
	var choices []Choice
	unwritten := 0.0
	for _, c := range w.result.Choices {
		needsArguments := slices.Contains(w.WithArguments, c.Tool)
		if needsArguments && c.Arguments == "" {
			if unwritten+c.Probability < Tolerance/2 {
				unwritten += c.Probability
				continue
			}
			_, text, cutOff, err := w.sampleOn(ctx, w.named[c.Tool], "")
			if err != nil {
				return err
			}
			switch read := w.ReadText(text); {
			case cutOff:
				c.Tool, c.Ending = "", event.EndedCutOff
			case read.Tool != c.Tool:
				c.Tool, c.Ending = "", event.EndedFormatFailure
			default:
				c.Arguments = read.Arguments
			}
		}
		if needsArguments {
			c.Sampled = c.Probability
		}
		choices = append(choices, c)
	}
	if choices == nil {
		return &Refusal{"no choice could be read from the tokens that the server lists", "Set top_k in params to 20 or less."}
	}
	slices.SortStableFunc(choices, func(a, b Choice) int { return cmp.Compare(b.Probability, a.Probability) })
	w.result.Choices, w.result.Open = choices, max(0, 1-sum(choices, func(c Choice) float64 { return c.Probability }))
	return nil
}
