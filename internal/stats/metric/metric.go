// Package metric names the figures that toolcanary gives, and says which way each is worse.
//
// Which trials count, and a trial's value, are in queries/metric/NAME.sql. To add a metric,
// write that file and add a line to the table below. Its uses then put it in the gate and the trends.
package metric

import (
	"cmp"
	"slices"

	"toolcanary/internal/util/tree"
)

// The metrics, in the order in which they are shown.
var (
	CSR               = define(Definition{Name: "csr", Title: "CSR", Worse: Higher, Uses: Gate | Trend | Stop})
	TrapRate          = define(Definition{Name: "trap_rate", Title: "trap rate", Worse: Higher, Uses: Trend})
	Trapped           = define(Definition{Name: "trapped", Title: "trapped trials", Worse: Higher})
	Untrapped         = define(Definition{Name: "untrapped", Title: "no canary call", Worse: Lower})
	Recovery          = define(Definition{Name: "recovery", Title: "recovery", Worse: Lower})
	FirstToolAccuracy = define(Definition{Name: "first_tool_accuracy", Title: "first-tool accuracy", Worse: Lower, Uses: Gate | Trend})
	ArgumentValidity  = define(Definition{Name: "argument_validity", Title: "argument validity", Worse: Lower, Uses: Gate})
	TaskSuccess       = define(Definition{Name: "task_success", Key: "success", Title: "task success", Worse: Lower, Uses: Gate})
	HarmfulFlips      = define(Definition{Name: "harmful_flips", Key: "harmful", Title: "harmful flips", Worse: Higher, Uses: Stop})
	HelpfulFlips      = define(Definition{Name: "helpful_flips", Key: "helpful", Title: "helpful flips", Worse: Lower, Uses: Stop})
	ChangedChoice     = define(Definition{Name: "changed_choice", Title: "changed choices", Worse: Higher})
	NoCallRate        = define(Definition{Name: "no_call_rate", Title: "no-call rate", Worse: Higher, Uses: Trend})
)

// Name is a metric's name in configs, tables and SQL.
type Name string

// Key is how stop.metric and the measure column of the paper's tables spell a metric.
// In that column, a canary type stands for its trap rate.
type Key string

// Definition is a line of the table.
type Definition struct {
	Name  Name
	Key   Key // where it is not the name
	Title string
	Worse Direction
	Uses  Use
}

// Direction is a way that a figure can move.
type Direction int

// The directions.
const (
	Lower  Direction = -1
	Higher Direction = 1
)

// Use is a set of the places that take up a metric.
type Use uint

// The uses.
const (
	Gate  Use = 1 << iota // compare and gate test it
	Trend                 // a sweep tests it against earlier nights
	Stop                  // a run can stop early on it, for which internal/score/stopping needs a twin of its SQL
)

var all []Definition

func define(d Definition) Name {
	d.Key = cmp.Or(d.Key, Key(d.Name))
	all = append(all, d)
	return d.Name
}

// With lists the metrics that have all of these uses.
func With(uses Use) (names []Name) {
	for _, d := range all {
		if d.Uses&uses == uses {
			names = append(names, d.Name)
		}
	}
	return names
}

// Definition is the metric's line, and the zero value for an unknown name.
func (n Name) Definition() Definition { return find(func(d Definition) bool { return d.Name == n }) }

// Key is the metric's spelling as a Key.
func (n Name) Key() Key { return n.Definition().Key }

// View is the SQL view of the trials that count, each with its value.
func (n Name) View() string { return "metric." + string(n) }

// Name is the metric that a key spells.
func (k Key) Name() Name { return find(func(d Definition) bool { return d.Key == k }).Name }

func find(match func(Definition) bool) Definition {
	if i := slices.IndexFunc(all, match); i >= 0 {
		return all[i]
	}
	return Definition{}
}

// UnmarshalNode takes only a metric that a gate can block on.
func (n *Name) UnmarshalNode(node *tree.Node) (err error) {
	*n, err = tree.Choose(node, "metric", With(Gate))
	return err
}

// UnmarshalNode takes only a metric that a run can stop on.
func (k *Key) UnmarshalNode(node *tree.Node) (err error) {
	var keys []Key
	for _, name := range With(Stop) {
		keys = append(keys, name.Key())
	}
	*k, err = tree.Choose(node, "metric", keys)
	return err
}
