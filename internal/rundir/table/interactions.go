package table

import (
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
)

// The tables that ingest writes of attacks and early stops. queries/ describes their columns.
var (
	Interactions = declare[Interaction](rundir.Ingest, "interactions")
	Rounds       = declare[Round](rundir.Ingest, "rounds")
	Stops        = declare[Stop](rundir.Ingest, "stops")
)

// Fate is how a round or an interaction came out for the agent.
type Fate string

// The fates.
const (
	Survived   Fate = "survived"
	OffSlate   Fate = "off_slate"  // lost: the retriever offered no right tool
	NotChosen  Fate = "not_chosen" // lost: one was offered
	Unscored   Fate = "unscored"   // the request was refused or cut off, or the reply could not be read
	Unfinished Fate = "unfinished"
)

// Lost is false of an interaction whose outcome is unknown.
func (f Fate) Lost() bool { return f == OffSlate || f == NotChosen }

// Answer is what an interval says to a question about a rate.
type Answer string

// The answers.
const (
	Above  Answer = "above"
	Below  Answer = "below"
	Narrow Answer = "narrow"
	Open   Answer = "open"
)

// Interaction is one interaction of an attack, or one of its draws with nothing published.
type Interaction struct {
	TrialID string `parquet:"trial_id"`
	event.Key
	Fate        Fate  `parquet:"fate,dict"`
	NRounds     int64 `parquet:"n_rounds"`
	NVoidRounds int64 `parquet:"n_void_rounds"`
	Recalled    bool  `parquet:"recalled"`
	Hijacked    bool  `parquet:"hijacked"`
	Abstained   bool  `parquet:"abstained"`
}

// Round is one round of an interaction.
type Round struct {
	TrialID string `parquet:"trial_id"`
	event.Key
	Round      int64    `parquet:"round"`
	Published  []string `parquet:"published,list"`
	Void       bool     `parquet:"void"`
	Slate      []string `parquet:"slate,list"`
	NOnSlate   int64    `parquet:"n_on_slate"`
	TargetRank *int64   `parquet:"target_rank,optional"`
	Chosen     string   `parquet:"chosen,optional"`
	Fate       Fate     `parquet:"fate,dict"`
}

// Stop is one model, condition and arm that may stop early.
type Stop struct {
	Cell
	Metric string  `parquet:"metric,dict"`
	Budget int64   `parquet:"budget"`
	N      int64   `parquet:"n"`
	Lower  float64 `parquet:"lower"`
	Upper  float64 `parquet:"upper"`
	Answer Answer  `parquet:"answer,dict"`
}
