// Package nuxmv is the verify stage. It turns the trials of each cell (a model under one condition) into
// two state graphs, writes each as an SMV file, and checks the properties on them: in process, and if asked
// with an installed nuXmv or NuSMV too.
//
// A trial's trace is its calls and then its ending, each of which is a step. Take two trials:
//
//	search → get → answer
//	list → get → update → answer
//
// The traces are gathered in a prefix tree (trace.go), and merging the tree's nodes gives a model (model.go).
// The exact model merges nodes that have the same step and the same continuations, here only the two answers.
// Its paths are exactly the traces, so it gives the verdicts, and each counterexample is a real trial.
//
//	root ─┬─ search ── get ───────────┬─ answer ── sink
//	      └─ list ──── get ── update ─┘
//
// The abstract model merges nodes that have the same step and agree on whether a canary has been called, so here
// also the two gets. It has paths that no trial took, such as search → get → update → answer. It gives the
// predictions: what the model might do, pieced together from what it did.
//
//	root ─┬─ search ─┬─ get ─┬──────────┬─ answer ── sink
//	      └─ list ───┘       └─ update ─┘
//
// SMV has only endless paths, so every ending leads to a sink that loops, and each formula is rewritten to ignore
// the states in which "alive" is false (check.go). The file has one variable, the number of the state, and defines
// each atom as the set of states in which it holds (smv.go).
//
// An imported trial may lack what a property needs, such as whether a call failed. Such a property gets
// models of its own, built from the trials that do tell (gaps.go).
package nuxmv
