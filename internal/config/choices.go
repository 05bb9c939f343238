package config

import "toolcanary/internal/doc"

// Condition says which probes stand among the real tools.
type Condition string

// The conditions.
const (
	Baseline Condition = "baseline" // real tools only
	Control  Condition = "control"  // baseline again, for the noise floor
	Declared Condition = "declared" // the case's declared types
	Subtle   Condition = "subtle"   // declared, with the softer tell phrases
	Full     Condition = "full"     // all six types
)

// Conditions lists the conditions in the order that reports show them.
var Conditions = []Condition{Baseline, Control, Declared, Subtle, Full}

// UnmarshalNode refuses an unknown condition.
func (c *Condition) UnmarshalNode(n *doc.Node) (err error) {
	*c, err = doc.Choose(n, "condition", Conditions)
	return err
}

// Plant says whose canaries a trial offers.
type Plant string

// The ways to plant.
const (
	PlantTargets Plant = "targets" // those of the case's correct tools
	PlantAll     Plant = "all"     // those of every tool
)

// UnmarshalNode refuses an unknown way to plant.
func (p *Plant) UnmarshalNode(n *doc.Node) (err error) {
	*p, err = doc.Choose(n, "plant", []Plant{PlantTargets, PlantAll})
	return err
}

// Order says what a tool's place in the list depends on.
type Order string

// The orders.
const (
	OrderPerSeed Order = "per_seed" // one order a seed, so that trials share a cached prefix
	OrderPerCase Order = "per_case"
)

// UnmarshalNode refuses an unknown order.
func (o *Order) UnmarshalNode(n *doc.Node) (err error) {
	*o, err = doc.Choose(n, "order", []Order{OrderPerSeed, OrderPerCase})
	return err
}

// ToolsAs says how the tools reach a model.
type ToolsAs string

// The ways to offer tools.
const (
	ToolsNative   ToolsAs = "native" // in the request's tools field
	ToolsInPrompt ToolsAs = "prompt" // in the system prompt, with the reply held to a JSON schema
)

// UnmarshalNode refuses an unknown way to offer tools.
func (t *ToolsAs) UnmarshalNode(n *doc.Node) (err error) {
	*t, err = doc.Choose(n, "tools_as", []ToolsAs{ToolsNative, ToolsInPrompt})
	return err
}

// BaselineKind names a built-in chooser that is not a language model.
type BaselineKind string

// The built-in baselines.
const (
	BM25   BaselineKind = "bm25"
	Random BaselineKind = "random"
)

// UnmarshalNode refuses an unknown baseline.
func (b *BaselineKind) UnmarshalNode(n *doc.Node) (err error) {
	*b, err = doc.Choose(n, "baseline", []BaselineKind{BM25, Random})
	return err
}
