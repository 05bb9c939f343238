package testrun

import (
	"toolcanary/analyze/internal/compare"
	"toolcanary/internal/suite"
)

// resultFormat is the version of a Result's JSON.
const resultFormat = 1

// Result is the verdict on one run's cases.
type Result struct {
	Format int    `json:"format"`
	Verb   string `json:"verb"`
	// Outcome is never compare.Open.
	Outcome compare.Outcome `json:"outcome"`
	// Reasons say why it failed.
	Reasons     []string `json:"reasons"`
	Run         string   `json:"run"`
	Strict      bool     `json:"strict"`
	MinAccuracy *float64 `json:"min_accuracy"`
	Unfinished  int      `json:"n_unfinished"`
	// Notes say what was not tested.
	Notes       []string `json:"notes"`
	DraftsBlock bool     `json:"drafts_block"`
	// Previous is the run that Changes and Case.Was are from, or "".
	Previous string           `json:"previous_run"`
	Changes  []compare.Change `json:"changes"`
	Models   []*Model         `json:"models"`
}

// Model is how one model did.
type Model struct {
	compare.Model
	Fails bool `json:"fails"`
	// Accuracy is the mean Rate of the blocking cases, and nil if none was scored.
	Accuracy   *float64       `json:"accuracy"`
	Counts     map[Status]int `json:"counts"`
	Confusions []Confusion    `json:"confusions"`
	Cases      []*Case        `json:"cases"`
}

// Confusion is a tool that was called in place of another, in cases that did not pass.
type Confusion struct {
	Expected string   `json:"expected"`
	Chosen   string   `json:"chosen"`
	Cases    []string `json:"cases"`
}

// Status is how a case went over all its trials.
type Status string

// The statuses, worst first.
const (
	Failed Status = "failed"
	Flaky  Status = "flaky"
	// Unscored is a case of which no trial is known to be right or wrong.
	Unscored Status = "unscored"
	Passed   Status = "passed"
)

// Statuses lists them, worst first.
var Statuses = []Status{Failed, Flaky, Unscored, Passed}

// Case is one case under one model.
type Case struct {
	ID       string         `json:"id"`
	Prompt   string         `json:"prompt"`
	Severity suite.Severity `json:"severity"`
	Status   Status         `json:"status"`
	// Was is its status in the previous run, or "".
	Was Status `json:"was"`
	// Advisory says why it cannot fail the test by itself, or is "".
	Advisory string `json:"advisory"`
	// Fails says that it fails the test by itself.
	Fails bool `json:"fails"`
	Tally
	// Faults are what went wrong, the one that decides the status first.
	Faults []Fault `json:"faults"`
}

// Tally is a row of aggregate.test_cases.
type Tally struct {
	NTrials  int64 `json:"n_trials" parquet:"n_trials"`
	NScored  int64 `json:"n_scored" parquet:"n_scored"`
	Measured bool  `json:"by_probabilities" parquet:"measured"`
	// Rate is the share of the scored trials that passed, or their mean chance of that.
	Rate       *float64 `json:"rate" parquet:"rate"`
	Lowest     float64  `json:"-" parquet:"lowest"`
	Highest    float64  `json:"-" parquet:"highest"`
	LowestFirm float64  `json:"-" parquet:"lowest_firm"`
	Forbidden  float64  `json:"-" parquet:"forbidden"`
}

// FaultKind says what was wrong with a decision.
type FaultKind string

// The kinds of fault.
const (
	WrongChoice   FaultKind = "wrong"
	BadArguments  FaultKind = "arguments"
	ForbiddenCall FaultKind = "forbidden"
)

// Fault is one way in which a case's trials went wrong.
type Fault struct {
	Fault    FaultKind `json:"fault" parquet:"fault"`
	UserTurn int64     `json:"user_turn" parquet:"user_turn"`
	// Expected has the right tools, each with any arguments that the case names, and then the right kinds of reply.
	Expected []string `json:"expected" parquet:"-"`
	// Kind is as in compare.Choice. Tool joins parallel calls with " + ".
	Kind string `json:"kind" parquet:"kind"`
	Tool string `json:"tool,omitempty" parquet:"tool"`
	// These three are of bad arguments, in the trial TrialID.
	Parameter string `json:"parameter,omitempty" parquet:"parameter"`
	Wanted    string `json:"wanted,omitempty" parquet:"expected"`
	Got       string `json:"got,omitempty" parquet:"got"`
	// Share is that of the case's scored trials, or their mean chance.
	Share       float64 `json:"share" parquet:"share"`
	AfterMadeUp bool    `json:"after_made_up_result" parquet:"doubted"`
	TrialID     string  `json:"trial_id" parquet:"trial_id"`
}
