package results

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/score"
	"toolcanary/internal/suite/scrub"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/redact"
	"toolcanary/internal/util/tree"
)

// Bounds on what is kept of logs, which may be of any size. Every stage reads the pool whole.
const (
	maxCallBytes     = 64 << 10
	maxToolBytes     = 1 << 20
	maxCallsOfTool   = 1000
	maxRecordedBytes = 16 << 20
)

// Recorder collects what the real tools of a setup returned in other runs. For each call it keeps the first success:
// later in a trace the agent may have changed what it reads, and a failure may have been only that day's.
type Recorder struct {
	// LeftOut counts the calls that were over a bound.
	LeftOut int

	setup    *plan.Setup
	names    *score.Scorer
	keys     []string
	scrubber *scrub.Scrubber // nil to leave personal data
	calls    map[string][]pool.Sample
	seen     map[[2]string]bool // by tool and arguments, as the log has them
	bytes    map[string]int     // by tool
	total    int
}

// NewRecorder returns one that masks credentials and, if scrubs is set, replaces personal data with the stand-ins that draft gives.
// keys are masked even where nothing labels them.
func NewRecorder(setup *plan.Setup, keys []string, scrubs bool) *Recorder {
	r := &Recorder{setup: setup, keys: keys, names: score.New(setup), calls: map[string][]pool.Sample{}, seen: map[[2]string]bool{}, bytes: map[string]int{}}
	if scrubs {
		r.scrubber = &scrub.Scrubber{Identities: true}
	}
	return r
}

// Read adds the calls of a run, and reports whether it has any result of one of the tools.
func (r *Recorder) Read(ctx context.Context, dir *rundir.Dir) (hasResults bool, err error) {
	source, err := plan.Load(dir)
	if err != nil {
		return false, err
	}
	masker := source.Masker()
	for attempt, err := range event.Attempts(dir) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return false, err
		}
		events := r.names.InPoolNames(attempt, nil).Events
		var wanted []int
		for i, e := range events {
			if r.isResult(e) {
				if hasResults = true; r.admit(e) {
					wanted = append(wanted, i)
				}
			}
		}
		if wanted != nil {
			r.add(events, wanted, masker)
		}
	}
	return hasResults, nil
}

func (r *Recorder) isResult(e event.Body) bool {
	if e.Type != event.Call || e.ResultSource != event.FromLog && e.ResultSource != event.FromLive || e.Failed() {
		return false
	}
	entry := r.setup.Entry(e.Tool)
	return entry != nil && entry.Kind == pool.Real && argumentsOf(e) != ""
}

// admit makes room for a call, unless it is known already or over a bound.
func (r *Recorder) admit(e event.Body) bool {
	key, size := [2]string{e.Tool, string(argumentsOf(e))}, len(e.Arguments)+len(e.Result)
	if r.seen[key] {
		return false
	}
	if size > maxCallBytes || len(r.calls[e.Tool]) >= maxCallsOfTool || r.bytes[e.Tool]+size > maxToolBytes || r.total+size > maxRecordedBytes {
		r.LeftOut++
		return false
	}
	r.seen[key], r.bytes[e.Tool], r.total = true, r.bytes[e.Tool]+size, r.total+size
	return true
}

// add cleans the whole trace, since a value that is unmarked in a result may be shown to be private elsewhere.
func (r *Recorder) add(events []event.Body, wanted []int, masker *plan.Masker) {
	clean := slices.Clone(events)
	for _, text := range event.Texts(clean) { // first, while each key is still whole
		*text = redact.Keys(*text, r.keys...)
	}
	masker.Mask(nil, clean)
	scrub.Masking{}.Mask(event.Texts(clean)...) // the masker spares what its own run's prompt and tools hold
	if r.scrubber != nil {
		r.scrubber.Texts(event.Texts(clean)...)
	}
	for _, i := range wanted {
		r.store(events[i].Tool, clean[i])
	}
}

// Keep takes over what another run recorded. It masks the keys again, since one may not have been set then.
func (r *Recorder) Keep(recorded []pool.Samples) {
	for _, samples := range recorded {
		if entry := r.setup.Entry(samples.Tool); entry == nil || entry.Kind != pool.Real {
			continue
		}
		for _, call := range samples.Calls {
			r.store(samples.Tool, event.Body{Arguments: redact.Keys(string(call.Arguments), r.keys...), Result: redact.Keys(call.Text(), r.keys...)})
		}
	}
}

func (r *Recorder) store(tool string, call event.Body) {
	if arguments := argumentsOf(call); arguments != "" {
		r.calls[tool] = append(r.calls[tool], pool.Sample{Arguments: arguments, Result: tree.NewString(call.Result).Raw()})
	}
}

// argumentsOf returns a call's arguments with their keys in order, or "" if they are not an object.
func argumentsOf(e event.Body) tree.Raw {
	args := tree.Raw(cmp.Or(strings.TrimSpace(e.Arguments), "{}")).Node()
	if !args.Is(tree.Object) {
		return ""
	}
	return pool.SortKeys(args).Raw()
}

// Samples returns what was read, by the tools' names.
func (r *Recorder) Samples() (all []pool.Samples) {
	for _, name := range slices.Sorted(maps.Keys(r.calls)) {
		all = append(all, pool.Samples{Tool: name, Calls: r.calls[name]})
	}
	return all
}
