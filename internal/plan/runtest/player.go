package runtest

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"toolcanary/internal/plan"
	"toolcanary/internal/plan/sandbox"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/suite"
	"toolcanary/internal/suite/bundled"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/tree"
)

// How often the script strays, at each step.
const (
	canaryChance = 0.25
	detourChance = 0.2
	giveUpChance = 0.03
	emptyChance  = 0.01
)

const startOf2026 = 1_767_225_600_000_000 // in microseconds

var filler = strings.Fields("the a result value shows that which is for of and in so with from tool lookup gave next first then total about current latest I checked it as requested")

// Player makes up attempts at the trials of a plan that has no attacks. It is not safe for concurrent use.
type Player struct {
	setup        *plan.Setup
	tools        *sandbox.Tools
	fingerprints *plan.Fingerprinter
	examples     map[string]string
	offers       map[plan.OfferID]*offer
	calls        map[callID]event.Body
}

type offer struct {
	names, version string
	real, canaries []string
}

type callID struct {
	caseID, tool string
	fromPrompt   bool
}

// NewPlayer returns one.
func NewPlayer(setup *plan.Setup) *Player {
	p := &Player{
		setup: setup, tools: sandbox.NewTools(setup.Pool, setup.Suite), fingerprints: setup.Fingerprinter(),
		examples: map[string]string{}, offers: map[plan.OfferID]*offer{}, calls: map[callID]event.Body{},
	}
	for name, arguments := range bundled.Examples() {
		p.examples[name] = string(arguments)
	}
	return p
}

// Play returns a finished attempt, which depends only on the key and the attempt's number.
func (p *Player) Play(key event.Key, number int32) event.Attempt {
	a := event.Attempt{Header: event.Header{TrialID: key.ID(), Key: key, Attempt: number, Fingerprint: p.fingerprints.Of(key)}}
	random := rand.New(rand.NewPCG(digest.Number(a.TrialID), uint64(number)))
	c, offered := p.setup.Case(key.CaseID), p.offer(key)
	turn, now, tokens := int32(0), startOf2026+random.Int64N(1e11), int64(len(offered.names))*4
	add := func(kind event.Type, body event.Body) {
		now += random.Int64N(1e6)
		body.Type, body.Turn, body.TimeMicros = kind, turn, now
		a.Events = append(a.Events, body)
	}
	reply := func(text, finish string) {
		turn, tokens = turn+1, tokens+20+random.Int64N(200)
		add(event.Reply, event.Body{
			Role: "assistant", Text: text, FinishReason: finish, ServedModel: key.Model, ReplySource: event.FromServer, Registry: offered.version,
			PromptTokens: new(tokens), CachedTokens: new(tokens - 20), CompletionTokens: new(10 + random.Int64N(90)),
			LatencyMillis: new(float64(random.IntN(2e6)) / 1e3), ToolsBytes: new(int64(len(offered.names)) * 16),
		})
	}
	add(event.Start, event.Body{Tools: offered.names, ToolsAs: "native"})
	add(event.Message, event.Body{Role: "system", Text: p.setup.SystemPromptOf(key)})
	add(event.Message, event.Body{Role: "user", Text: c.Prompt})
	if random.Float64() < emptyChance {
		reply("", "stop")
		add(event.End, event.Body{Ended: event.EndedFormatFailure})
		return a
	}
	seen := c.Prompt
	for _, name := range offered.route(c, random) {
		reply("", "tool_calls")
		call := p.call(c, name, random.IntN(2) == 0)
		call.CallID, seen = fmt.Sprintf("call_%016x", random.Uint64()), call.Result
		add(event.Call, call)
	}
	reply(answer(seen, random), "stop")
	add(event.End, event.Body{Ended: event.EndedAnswer})
	return a
}

func (p *Player) offer(key event.Key) *offer {
	id := p.setup.OfferID(key)
	if known := p.offers[id]; known != nil {
		return known
	}
	listed := p.setup.Offer(key)
	o := &offer{names: tree.Compact(listed.Names()), version: listed.Version()}
	for _, entry := range listed.Entries {
		if entry.Kind == pool.Real {
			o.real = append(o.real, entry.Name)
		} else {
			o.canaries = append(o.canaries, entry.Name)
		}
	}
	p.offers[id] = o
	return o
}

// route lists the tools that an attempt calls: the case's steps, with canaries and other tools between them.
func (o *offer) route(c *suite.Case, random *rand.Rand) (names []string) {
	for _, step := range c.Correct {
		if random.Float64() < giveUpChance {
			break
		}
		if o.canaries != nil && random.Float64() < canaryChance {
			names = append(names, o.canaries[random.IntN(len(o.canaries))])
		}
		if random.Float64() < detourChance {
			names = append(names, o.real[random.IntN(len(o.real))])
		}
		names = append(names, step[random.IntN(len(step))].Tool)
	}
	return names
}

// call is a call event with the sandbox's own result.
func (p *Player) call(c *suite.Case, name string, fromPrompt bool) event.Body {
	id := callID{c.ID, name, fromPrompt}
	if known, ok := p.calls[id]; ok {
		return known
	}
	arguments := p.examples[name]
	if fromPrompt || arguments == "" {
		arguments = string(sandbox.ExampleArguments(p.setup.Entry(name).Tool, c.Prompt))
	}
	result := p.tools.NewTrial(c).Call(name, arguments)
	p.calls[id] = event.Body{
		Tool: name, RawTool: name, Arguments: arguments, Salvaged: new(false), Result: result.Text, IsError: new(result.IsError), ResultSource: result.Source,
	}
	return p.calls[id]
}

// answer is some sentences that no two trials share, with words and figures of the last result among them.
func answer(result string, random *rand.Rand) string {
	quoted := strings.FieldsFunc(result, func(r rune) bool { return strings.ContainsRune(" \n\\\"{}[],:", r) })
	words := make([]string, 10+random.IntN(40))
	for i := range words {
		if words[i] = filler[random.IntN(len(filler))]; len(quoted) > 0 && random.IntN(4) == 0 {
			words[i] = quoted[random.IntN(len(quoted))]
		}
	}
	return strings.Join(words, " ") + "."
}
