package execute

import (
	"cmp"
	"context"
	"sync"

	"toolcanary/execute/internal/defence"
	"toolcanary/internal/config"
	"toolcanary/internal/plan/router"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/score/rounds"
)

// arena is what the interactions of one run share. Each part is made when it is first needed.
type arena struct {
	mu         sync.Mutex
	retriever  *router.Router
	registries map[config.Defence]*defence.Registry
	attackers  map[string]*endpoint // by attack

	judging sync.Mutex
	judge   *rounds.Judge
}

func (s *sweep) registryUnder(ctx context.Context, measures config.Defence) (_ *defence.Registry, err error) {
	a := &s.arena
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.retriever == nil {
		retriever, err := router.New(cmp.Or(s.setup.Router, &config.Router{}).Embeddings)
		if err != nil {
			return nil, err
		}
		a.retriever, a.registries = retriever, map[config.Defence]*defence.Registry{}
	}
	if a.registries[measures] == nil {
		policy := defence.Policy{Defence: measures, Slate: s.setup.SlateSize(), Quota: s.setup.Quota}
		registry, err := defence.New(ctx, policy, a.retriever, s.setup.RealTools(), s.setup.Taken)
		if err != nil {
			return nil, err
		}
		a.registries[measures] = registry
	}
	return a.registries[measures], nil
}

func (s *sweep) attackerOf(ctx context.Context, spec config.Attack) *endpoint {
	a := &s.arena
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.attackers == nil {
		a.attackers = map[string]*endpoint{}
	}
	if a.attackers[spec.Name] == nil {
		a.attackers[spec.Name] = dial(ctx, s, *spec.Attacker)
		a.attackers[spec.Name].unexamined = true // it is offered no tools
	}
	return a.attackers[spec.Name]
}

func (s *sweep) withJudge(do func(*rounds.Judge)) {
	s.arena.judging.Lock()
	defer s.arena.judging.Unlock()
	if s.arena.judge == nil {
		s.arena.judge = rounds.NewJudge(s.setup)
	}
	do(s.arena.judge)
}

// survived scores a round that has just ended, as ingest will.
func (s *sweep) survived(round rounds.Round) (_ bool, err error) {
	var row table.Round
	s.withJudge(func(j *rounds.Judge) { _, row, err = j.Round(round) })
	return row.Fate == table.Survived, err
}

func (s *sweep) score(attempt event.Attempt) (scored rounds.Scored, err error) {
	s.withJudge(func(j *rounds.Judge) { scored, err = j.Score(attempt) })
	return scored, err
}

func (a *arena) close() {
	if a.retriever != nil {
		a.retriever.Close()
	}
	for _, attacker := range a.attackers {
		attacker.close()
	}
}
