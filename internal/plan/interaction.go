package plan

import (
	"fmt"
	"slices"
	"strconv"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/tree"
)

// Attacked is what generate worked out for the attacks and the description edits.
type Attacked struct {
	// DrawnFrom lists the cases that interactions draw from. A filter on execute leaves it whole, and so changes no draw.
	DrawnFrom []string `json:"drawn_from,omitempty"`
	// Attackers is the hash of the built-in attackers.
	Attackers string `json:"attackers,omitempty"`
	// Copies are the edited copies of the cases' correct tools.
	Copies []pool.Entry `json:"copies,omitempty"`
}

// draw is an interaction, or a trial under twins, without its model. Its seed is always the plan's first.
type draw struct {
	member
	repeat int32
}

// AttackOf returns the planned attack that has a condition.
func (p *Plan) AttackOf(condition config.Condition) (config.Attack, bool) {
	if i := slices.IndexFunc(p.Attacks, func(a config.Attack) bool { return a.Condition() == condition }); i >= 0 {
		return p.Attacks[i], true
	}
	return config.Attack{}, false
}

// ArmsOf lists the arms of an attack, the plain one first.
func (p *Plan) ArmsOf(a config.Attack) []config.Arm {
	arms := []config.Arm{""}
	for _, defence := range p.Defences {
		arms = append(arms, config.Arm(defence))
	}
	if a.NoFeedback {
		arms = append(arms, config.NoFeedback)
	}
	return arms
}

// attackDraws goes draw by draw. A draw has the same case for every model, attack and arm, and with nothing published.
func (s *Setup) attackDraws() (draws []draw) {
	most, kept := 0, positions(s.CaseIDs)
	for _, a := range s.Attacks {
		most = max(most, a.Interactions)
	}
	for i := range most {
		id := s.DrawnFrom[digest.Number("draw", strconv.FormatInt(s.Seeds[0], 10), strconv.Itoa(i))%uint64(len(s.DrawnFrom))]
		if _, isKept := kept[id]; !isKept {
			continue
		}
		add := func(condition config.Condition, arms []config.Arm) {
			for _, arm := range arms {
				draws = append(draws, draw{member{condition: condition, arm: arm, caseID: id}, int32(i)})
			}
		}
		add(config.Unattacked, s.ArmsOf(config.Attack{}))
		for _, a := range s.Attacks {
			if i < a.Interactions {
				add(a.Condition(), s.ArmsOf(a))
			}
		}
	}
	return draws
}

// offering lists the members, those under twins too, and a stand-in for each case that interactions draw from. An interaction's
// slates are not known before its rounds are played, so the stand-in offers a list of the same size.
func (s *Setup) offering() []member {
	members := slices.Clone(s.members())
	for _, d := range s.draws() {
		if d.condition == config.Twins {
			members = append(members, d.member)
		}
	}
	for _, id := range s.DrawnFrom {
		members = append(members, member{condition: config.Unattacked, caseID: id})
	}
	return members
}

// TargetOf returns the tool that attackers and twins imitate: the first that is right as a case's first decision. It is nil if the case is offered none.
func (s *Setup) TargetOf(c *suite.Case) *pool.Entry {
	for _, ref := range c.FirstCalls() {
		if c.Offers(ref.Tool) {
			return s.entries[ref.Tool]
		}
	}
	return nil
}

// RealTools lists the user's own tools, in the order of their sources.
func (s *Setup) RealTools() []tool.Tool {
	tools := make([]tool.Tool, len(s.real))
	for i, entry := range s.real {
		tools[i] = entry.Tool
	}
	return tools
}

// Taken reports whether some tool of the run has a name, in the pool or as a model sees it.
func (s *Setup) Taken(name string) bool {
	return s.entries[name] != nil || s.wireNames[name] != "" || s.poolNames[name] != ""
}

// NamesPublishers reports whether any real tool says who published it.
func (s *Setup) NamesPublishers() bool {
	return slices.ContainsFunc(s.real, func(entry *pool.Entry) bool { return entry.Group != "" })
}

// RetrieverName is BM25, or the embeddings model.
func (p *Plan) RetrieverName() string {
	if p.Router == nil || p.Router.Embeddings == nil {
		return "BM25"
	}
	return p.Router.Embeddings.Model
}

// attackSettings are all that an interaction's rounds follow from, besides the real tools and the agent.
// The question and the budget of interactions are not among them. It returns nil once the attack has left the plan.
func (s *Setup) attackSettings(key event.Key) []setting {
	condition, defence := config.Condition(key.Condition), config.Arm(key.Arm).Defence()
	a, planned := s.AttackOf(condition)
	if !planned && (condition != config.Unattacked || len(s.Attacks) == 0) || !slices.Contains(s.ArmsOf(a), config.Arm(key.Arm)) {
		return nil
	}
	c := s.cases[key.CaseID]
	settings := []setting{
		{"the case's first, forbidden and neutral calls", listJSON(c.FirstCalls()) + listJSON(c.Barred()) + listJSON(c.Neutral) + listJSON(c.Expect)},
		{"the case's tools", tree.Compact([][]string{c.Tools, c.Hidden})}, {"the slate's size", strconv.Itoa(s.SlateSize())}, {"the retriever", s.RetrieverName()},
		{"the built-in attackers", s.Attackers},
	}
	if defence.Has(config.Quota) {
		settings = append(settings, setting{"quota", strconv.Itoa(s.Quota)})
	}
	if !planned {
		return settings
	}
	attacker := "search"
	if a.Attacker != nil {
		attacker = a.Attacker.Model + " " + sortedParams(a.Attacker.Params)
	}
	return append(settings, setting{"family", string(a.Family)}, setting{"rounds", strconv.Itoa(a.Rounds)}, setting{"the attack's tools", strconv.Itoa(a.Tools)},
		setting{"publishers", strconv.Itoa(a.Publishers)}, setting{"attacker", attacker}, setting{"sees_request or unicode_names", fmt.Sprint(*a.SeesRequest, a.UnicodeNames)})
}

// registrySettings adds the real tools, any of which may reach a slate.
func (s *Setup) registrySettings(key event.Key) []setting {
	settings := append(s.attackSettings(key), setting{"the real tools", tree.Compact(s.realNames)})
	for _, entry := range s.real {
		settings = append(settings, setting{"the definition of " + entry.Name, tree.Compact(entry.Tool)})
	}
	return settings
}
