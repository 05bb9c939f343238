package pool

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
