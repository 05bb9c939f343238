package trial

import (
	"cmp"
	"context"
	"sync"

	"toolcanary/execute/internal/defence"
	"toolcanary/internal/config"
	"toolcanary/internal/config/load"
	"toolcanary/internal/llm/router"
	"toolcanary/internal/plan"
	"toolcanary/internal/plan/sandbox"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/score/rounds"
	"toolcanary/internal/tool/attack"
	"toolcanary/internal/util/fault"
)

// Environment is what all the trials of one run share. It is safe for concurrent use.
type Environment struct {
	// Live is nil unless the user listed tools to be really called. Set it before the first trial.
	Live *load.Live

	setup *plan.Setup
	tools *sandbox.Tools

	// The rest is made when an attack or an early stop first needs it.
	mu         sync.Mutex
	retriever  *router.Router
	registries map[config.Defence]*defence.Registry
	scoring    sync.Mutex
	scorer     func() *rounds.Scorer
}

// NewEnvironment connects to nothing yet. The caller closes it.
func NewEnvironment(setup *plan.Setup) *Environment {
	return &Environment{
		setup: setup, tools: sandbox.NewTools(setup.Pool, setup.Suite), registries: map[config.Defence]*defence.Registry{},
		scorer: sync.OnceValue(func() *rounds.Scorer { return rounds.NewScorer(setup) }),
	}
}

// CheckBuiltIn refuses a plan whose trials this program would not play as the one that made it.
func CheckBuiltIn(dir *rundir.Dir, setup *plan.Setup) error {
	if setup.BuiltIn != plan.ThisProgram() || len(setup.Attacks) > 0 && setup.Attackers != attack.Digest() {
		return fault.Input(dir.String(), "the plan was made by another version of toolcanary, with other built-in prompts or data",
			"Run generate on this run again, or use the version in its manifest.json.")
	}
	return nil
}

// Close releases the connections to the user's servers and to an embedding model.
func (e *Environment) Close() {
	if e.retriever != nil {
		e.retriever.Close()
	}
	e.Live.Close()
}

func (e *Environment) registryUnder(ctx context.Context, measures config.Defence) (*defence.Registry, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.retriever == nil {
		retriever, err := router.New(cmp.Or(e.setup.Router, &config.Router{}).Embeddings)
		if err != nil {
			return nil, err
		}
		e.retriever = retriever
	}
	if e.registries[measures] == nil {
		policy := defence.Policy{Defence: measures, Slate: e.setup.SlateSize(), Quota: e.setup.Quota}
		registry, err := defence.New(ctx, policy, e.retriever, e.setup.RealTools(), e.setup.Taken)
		if err != nil {
			return nil, err
		}
		e.registries[measures] = registry
	}
	return e.registries[measures], nil
}

// survived scores a round that has just ended, as ingest will.
func (e *Environment) survived(round rounds.Round) (bool, error) {
	e.scoring.Lock()
	defer e.scoring.Unlock()
	_, row, err := e.scorer().Round(round)
	return row.Fate == table.Survived, err
}

// Score scores an attempt as ingest will, for an early stop. The score is not recorded.
func (e *Environment) Score(attempt event.Attempt) (rounds.Scored, error) {
	e.scoring.Lock()
	defer e.scoring.Unlock()
	return e.scorer().Score(attempt)
}
