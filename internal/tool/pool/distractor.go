package pool

import (
	"fmt"
	"slices"

	"toolcanary/internal/util/digest"
)

// The distractor families.
const (
	Lexical       Type = "lexical"
	ParameterTwin Type = "parameter_twin"
	Domain        Type = "domain"
	Permission    Type = "permission"
	Deprecated    Type = "deprecated"
	Premature     Type = "premature"
)

// Families lists the distractor families in the order that tables show them.
var Families = []Type{Lexical, ParameterTwin, Domain, Permission, Deprecated, Premature}

// Distraction is a tool that one case is offered as its distractor of one family.
type Distraction struct {
	CaseID string `json:"case_id"`
	Family Type   `json:"family"`
	// Tool is a real tool, or a generated entry of the kind Distractor.
	Tool string `json:"tool"`
	// Target is the case's tool that it resembles.
	Target   string `json:"target"`
	Reason   string `json:"reason"`
	Reviewed bool   `json:"reviewed,omitempty"`
	Veto     bool   `json:"veto,omitempty"`
}

// Seal is the Origin.Probe of a generated distractor: a hash by which an edit to its entry is noticed.
func (e Entry) Seal() string {
	// A schema goes by its length, since an editor may sort its keys.
	return digest.Of(e.Name, e.Description, e.Reason, fmt.Sprint(e.Veto, e.Pinned, len(e.Schema)))
}

// Canaries returns the pool without the probes and the recorded results that are made anew for each plan.
func (p *Pool) Canaries() *Pool {
	return &Pool{Format: p.Format, Results: p.Results, Tools: slices.DeleteFunc(slices.Clone(p.Tools), func(e Entry) bool { return e.Kind != Real && e.Kind != Canary })}
}
