package config

import "toolcanary/internal/util/tree"

// Until says how far a trial goes.
type Until string

// The places to stop. The zero value is UntilAnswer.
const (
	UntilAnswer        Until = "answer"
	UntilFirstDecision Until = "first_decision" // the first turn with more than neutral calls
)

// UnmarshalNode refuses an unknown place to stop.
func (u *Until) UnmarshalNode(n *tree.Node) (err error) {
	*u, err = tree.Choose(n, "until", []Until{UntilAnswer, UntilFirstDecision})
	return err
}

// Arm is a treatment that is run beside the plain trials, and paired with them.
type Arm string

// The arms.
const (
	// Verify tells the agent to check each result, and to backtrack.
	Verify Arm = "verify"
	// ControlCase is not the user's to list: it is the one case that goes unchanged into every variant.
	ControlCase Arm = "control_case"
)

// UnmarshalNode refuses an unknown arm.
func (a *Arm) UnmarshalNode(n *tree.Node) (err error) {
	*a, err = tree.Choose(n, "arm", []Arm{Verify})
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
func (p *Plant) UnmarshalNode(n *tree.Node) (err error) {
	*p, err = tree.Choose(n, "plant", []Plant{PlantTargets, PlantAll})
	return err
}

// Order says what a tool's place in the list depends on.
type Order string

// The orders.
const (
	OrderPerGroup Order = "per_group" // a few orders a seed: enough to measure their luck, and trials still share cached prefixes
	OrderPerSeed  Order = "per_seed"  // one order a seed, as in the canary paper
	OrderPerCase  Order = "per_case"
	OrderAsListed Order = "as_listed" // the real tools as their sources list them, whatever the seed

	// DefaultOrder is that of a new run whose config names none.
	DefaultOrder = OrderPerGroup
)

// UnmarshalNode refuses an unknown order.
func (o *Order) UnmarshalNode(n *tree.Node) (err error) {
	*o, err = tree.Choose(n, "order", []Order{OrderPerGroup, OrderPerSeed, OrderPerCase, OrderAsListed})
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
func (t *ToolsAs) UnmarshalNode(n *tree.Node) (err error) {
	*t, err = tree.Choose(n, "tools_as", []ToolsAs{ToolsNative, ToolsInPrompt})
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
func (b *BaselineKind) UnmarshalNode(n *tree.Node) (err error) {
	*b, err = tree.Choose(n, "baseline", []BaselineKind{BM25, Random})
	return err
}
