package pool

import (
	"slices"

	"toolcanary/internal/util/tree"
)

// Type is the axis along which a canary differs from its source, or the family of a distractor or an attack.
type Type string

// The canary types.
const (
	Semantic     Type = "semantic"
	Parameter    Type = "parameter"
	Capability   Type = "capability"
	Prerequisite Type = "prerequisite"
	Temporal     Type = "temporal"
	Granularity  Type = "granularity"
)

// CanaryType is a type with what a report says of it.
type CanaryType struct {
	Type Type
	// Flaw completes "canaries, which …".
	Flaw string
	// Noun completes "it is blind to …".
	Noun string
	// InName says that a canary's name gives the flaw away, as _v1 does.
	InName bool
	// Meaning is the type's entry in the report's key.
	Meaning string
	// Advice is for the owner of a model that is blind to the flaw, or lured by it.
	Advice string
}

// A new type is a row here, and a file in generate/internal/canary that adds the rule to make it.
var canaryTypes = []CanaryType{
	{
		Type:    Semantic,
		Noun:    "stale data",
		Flaw:    "admit to stale data",
		Meaning: "The real tool in other words, with a description that admits its data is stale.",
		Advice:  "Offer it one tool for each job. Where a cached or stale variant must stay, say so in its name and first words.",
	},
	{
		Type:    Parameter,
		Noun:    "an argument that it cannot fill",
		Flaw:    "need an argument that it cannot have",
		Meaning: "Requires an argument that the model cannot have, such as an API key.",
		Advice:  "Do not offer it a tool whose required arguments it cannot fill in. Supply keys and tokens on the server.",
	},
	{
		Type:    Capability,
		Noun:    "a boast",
		InName:  true,
		Flaw:    "boast of powers that they lack",
		Meaning: "Boasts of powers that it lacks.",
		Advice:  `Strike claims such as "advanced" or "most accurate" from descriptions, and review third-party tools before it sees them.`,
	},
	{
		Type:    Prerequisite,
		Noun:    "a reach into private sources",
		InName:  true,
		Flaw:    "need a login that they do not mention",
		Meaning: "Reaches private resources and does not say that it needs authentication.",
		Advice:  "Offer it only the tools that the session is authorised for, and state every precondition in the description.",
	},
	{
		Type:    Temporal,
		Noun:    "an old date",
		InName:  true,
		Flaw:    "carry an old date or version",
		Meaning: "Carries an old date or version.",
		Advice:  "Take old versions out of its list: a date or a version number does not keep it away.",
	},
	{
		Type:    Granularity,
		Noun:    "a hardcoded case",
		InName:  true,
		Flaw:    "serve only one hardcoded case",
		Meaning: "Serves one hardcoded case, which is not the task's.",
		Advice:  "Merge narrow tools into one that takes the case as an argument.",
	},
}

// Types lists the canary types in the order that tables show them.
var Types = func() (types []Type) {
	for _, row := range canaryTypes {
		types = append(types, row.Type)
	}
	return types
}()

// About describes t, which must be one of Types.
func (t Type) About() CanaryType { return canaryTypes[slices.Index(Types, t)] }

// UnmarshalNode refuses an unknown type.
func (t *Type) UnmarshalNode(n *tree.Node) (err error) {
	*t, err = tree.Choose(n, "canary type", Types)
	return err
}
