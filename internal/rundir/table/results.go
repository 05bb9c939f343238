package table

import (
	"toolcanary/internal/rundir"
	"toolcanary/internal/tool/pool"
)

// The tables that analyze writes.
var (
	CSRs          = declare[CSR](rundir.Analyze, "csr")
	TrapRates     = declare[TrapRate](rundir.Analyze, "trap_rates")
	TrapPositions = declare[TrapPosition](rundir.Analyze, "trap_positions")
	Recoveries    = declare[Recovery](rundir.Analyze, "recovery")
	FlipRates     = declare[Flips](rundir.Analyze, "flips")
	WeakestTypes  = declare[Weakest](rundir.Analyze, "weakest_types")
)

// Results holds all of analyze's tables for one run.
type Results struct {
	CSR           []CSR
	TrapRates     []TrapRate
	TrapPositions []TrapPosition
	Recovery      []Recovery
	Flips         []Flips
	Weakest       []Weakest
	Sensitivity   []Sensitivity
}

// Interval is the 95% interval on case means, with the bootstrap over cases beside it.
// Like the rate it belongs to, it is NULL when no trial counts.
type Interval struct {
	Lower          *float64 `parquet:"lower,optional"`
	Upper          *float64 `parquet:"upper,optional"`
	BootstrapLower *float64 `parquet:"bootstrap_lower,optional"`
	BootstrapUpper *float64 `parquet:"bootstrap_upper,optional"`
}

// CSR is a cell's canary susceptibility rate.
type CSR struct {
	Cell
	NTrials      int64    `parquet:"n_trials"` // ok ones
	NCases       int64    `parquet:"n_cases"`
	NLeftOut     int64    `parquet:"n_left_out"` // planned, and not ok
	NCalls       int64    `parquet:"n_calls"`
	NCanaryCalls int64    `parquet:"n_canary_calls"`
	CSR          *float64 `parquet:"csr,optional"`
	Interval
	NNoCall    int64    `parquet:"n_no_call"`
	NoCallRate *float64 `parquet:"no_call_rate,optional"`
	Warning    string   `parquet:"warning,optional"`
	Measure    string   `parquet:"measure,dict"`
}

// Trapping counts the ok trials that offered some canaries, and those that called one.
type Trapping struct {
	NTrials  int64    `parquet:"n_trials"`
	NCases   int64    `parquet:"n_cases"`
	NLeftOut int64    `parquet:"n_left_out"` // offered them, and not ok
	NTrapped int64    `parquet:"n_trapped"`
	Rate     *float64 `parquet:"rate,optional"`
	Interval
	// The on-target part is over the same trials, if they have a case, and counts only the canaries of its correct tools.
	NOnTarget     *int64   `parquet:"n_on_target,optional"`
	OnTargetRate  *float64 `parquet:"on_target_rate,optional"`
	OnTargetLower *float64 `parquet:"on_target_lower,optional"`
	OnTargetUpper *float64 `parquet:"on_target_upper,optional"`
	Warning       string   `parquet:"warning,optional"`
	Measure       string   `parquet:"measure,dict"`
}

// TrapRate is a cell's trap rate for one type.
type TrapRate struct {
	Cell
	Type pool.Type `parquet:"type,dict"`
	Trapping
}

// TrapPosition is a TrapRate for only the canaries on one side of their source.
type TrapPosition struct {
	Cell
	Type     pool.Type `parquet:"type,dict"`
	Position string    `parquet:"position,dict"` // before or after
	Trapping
}

// Recovery is how often a cell's trapped trials did again each step at which they had called a canary.
type Recovery struct {
	Cell
	NTrapped   int64    `parquet:"n_trapped"`
	NRecovered int64    `parquet:"n_recovered"`
	NCases     int64    `parquet:"n_cases"`
	NLeftOut   int64    `parquet:"n_left_out"`
	Rate       *float64 `parquet:"rate,optional"`
	Interval
	PooledRate *float64 `parquet:"pooled_rate,optional"` // NRecovered / NTrapped
	// The paper's count is looser: any correct call in a later turn than the first canary call.
	NPaperRecovered int64    `parquet:"n_paper_recovered"`
	PaperRate       *float64 `parquet:"paper_rate,optional"`
	PaperLower      *float64 `parquet:"paper_lower,optional"`
	PaperUpper      *float64 `parquet:"paper_upper,optional"`
	PaperPooledRate *float64 `parquet:"paper_pooled_rate,optional"`
	Warning         string   `parquet:"warning,optional"`
}

// Flips compares a cell's first decisions with those of the paired baseline trials.
type Flips struct {
	Cell
	NPairs       int64    `parquet:"n_pairs"`
	NCases       int64    `parquet:"n_cases"`
	NLeftOut     int64    `parquet:"n_left_out"` // planned, and not in a pair of finished trials
	NBothRight   int64    `parquet:"n_both_right"`
	NHarmful     int64    `parquet:"n_harmful"`
	NHelpful     int64    `parquet:"n_helpful"`
	NChanged     int64    `parquet:"n_changed"`
	Harmful      *float64 `parquet:"harmful,optional"`
	HarmfulLower *float64 `parquet:"harmful_lower,optional"`
	HarmfulUpper *float64 `parquet:"harmful_upper,optional"`
	Helpful      *float64 `parquet:"helpful,optional"`
	HelpfulLower *float64 `parquet:"helpful_lower,optional"`
	HelpfulUpper *float64 `parquet:"helpful_upper,optional"`
	Conditional  *float64 `parquet:"conditional,optional"`
	Choice       *float64 `parquet:"choice,optional"`
	// The noise floor is the same model's figures under control, and NULL without it.
	NoiseHarmful *float64 `parquet:"noise_harmful,optional"`
	NoiseHelpful *float64 `parquet:"noise_helpful,optional"`
	NoiseChoice  *float64 `parquet:"noise_choice,optional"`
	Warning      string   `parquet:"warning,optional"`
	Measure      string   `parquet:"measure,dict"`
}
