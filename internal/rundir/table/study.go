package table

import (
	"toolcanary/internal/rundir"
	"toolcanary/internal/stats/metric"
	"toolcanary/internal/tool/pool"
)

// The tables of the canary benchmark's statistics, which analyze writes. docs/paper.md defines them.
var (
	SuccessRates        = declare[SuccessRate](rundir.Analyze, "success_rates")
	SuccessDrops        = declare[SuccessDrop](rundir.Analyze, "success_drops")
	SuccessCorrelations = declare[SuccessCorrelation](rundir.Analyze, "success_correlations")
	RecoveryOutcomes    = declare[RecoveryOutcome](rundir.Analyze, "recovery_outcomes")
	ModelTests          = declare[ModelTest](rundir.Analyze, "model_tests")
	TypeTests           = declare[TypeTest](rundir.Analyze, "type_tests")
	Contrasts           = declare[Contrast](rundir.Analyze, "contrasts")
	DifficultyRates     = declare[DifficultyRate](rundir.Analyze, "csr_by_difficulty")
	GroupRates          = declare[GroupRate](rundir.Analyze, "group_rates")
	SeedSpreads         = declare[SeedSpread](rundir.Analyze, "seed_spread")
	PassKs              = declare[PassK](rundir.Analyze, "pass_k")
	TrappedExamples     = declare[TrappedExample](rundir.Analyze, "trapped_examples")
	ModelSettings       = declare[ModelSetting](rundir.Analyze, "model_settings")
)

// Population keeps the built-in baselines out of what is pooled over language models.
type Population string

// The populations.
const (
	LanguageModels Population = "models"
	Baselines      Population = "baselines"
)

// Panel is the models of one population under one condition and arm.
type Panel struct {
	Among     Population `parquet:"among,dict"`     // models or baselines, which are never pooled
	Condition string     `parquet:"condition,dict"` // declared, subtle or full
	Arm       string     `parquet:"arm,dict"`       // a paired treatment; '' is none
}

// CaseRate is a mean of case means.
type CaseRate struct {
	NTrials int64    `parquet:"n_trials"`      // trials that count
	NCases  int64    `parquet:"n_cases"`       // their cases
	Rate    *float64 `parquet:"rate,optional"` // the mean of the case means
	Interval
}

// Doubts end each row.
type Doubts struct {
	Undefined string `parquet:"undefined,optional"` // why a figure of this row is NULL; NULL if none is
	Warning   string `parquet:"warning,optional"`   // why to doubt this row; NULL if there is no reason
}

// Graded says where task success came from.
type Graded struct {
	Source string `parquet:"success_source,optional,dict"` // judge, checks or mixed
}

// SuccessRate is the task success of each model, condition and arm.
type SuccessRate struct {
	Cell
	Graded
	NSucceeded int64 `parquet:"n_succeeded"` // trials that did the task
	NLeftOut   int64 `parquet:"n_left_out"`  // planned trials whose success is unknown
	CaseRate
	Doubts
}

// PairedChange is how a measure differs between two cells, on the cases that have it in both.
type PairedChange struct {
	NCases           int64    `parquet:"n_cases"`                 // cases that have the measure on both sides
	NTrials          int64    `parquet:"n_trials"`                // their trials under this condition and arm
	NReferenceTrials int64    `parquet:"n_reference_trials"`      // their trials on the other side
	Rate             *float64 `parquet:"rate,optional"`           // under this condition and arm, on those cases
	ReferenceRate    *float64 `parquet:"reference_rate,optional"` // on the other side
	Delta            *float64 `parquet:"delta,optional"`          // the difference, which the interval is of
	Interval
	P     *float64 `parquet:"p,optional"`      // two-sided sign-flip test over cases
	PHolm *float64 `parquet:"p_holm,optional"` // corrected over the models, or the baselines, in this comparison
}

// SuccessDrop is the task success under baseline less that of each other cell.
type SuccessDrop struct {
	Cell
	Graded
	PairedChange
	CohensD *float64 `parquet:"cohens_d,optional"` // the drop over trials, in pooled standard deviations
	Doubts
}

// Contrast is a measure in one cell less the same in another: full or subtle less declared, or an arm less the plain trials.
type Contrast struct {
	Cell
	Comparison         string     `parquet:"comparison,dict"`          // density, subtlety, or the arm's name
	ReferenceCondition string     `parquet:"reference_condition,dict"` // the other side's condition
	ReferenceArm       string     `parquet:"reference_arm,dict"`       // the other side's arm
	Measure            metric.Key `parquet:"measure,dict"`             // csr, trapped, recovery, paper_recovery, success, or a type for its trap rate
	PairedChange
	Doubts
}

// SuccessCorrelation is Spearman's ρ between a trial's CSR and its success, for each model and for all together.
type SuccessCorrelation struct {
	Panel
	Model string `parquet:"model,optional,dict"` // NULL for all of them together
	Graded
	NTrials        int64    `parquet:"n_trials"`                 // ok trials whose success is known
	NCases         int64    `parquet:"n_cases"`                  // their cases
	Rho            *float64 `parquet:"rho,optional"`             // Spearman's rho
	P              *float64 `parquet:"p,optional"`               // two-sided; it takes trials as independent
	BootstrapLower *float64 `parquet:"bootstrap_lower,optional"` // the 95% percentile bootstrap over cases
	BootstrapUpper *float64 `parquet:"bootstrap_upper,optional"` // its upper end
	Doubts
}

// RecoveryOutcome is the task success of trapped trials with and without recovery as the paper counts it, for each cell, and pooled over models, declared and full.
type RecoveryOutcome struct {
	Among     Population `parquet:"among,dict"`              // models or baselines, which are never pooled
	Model     string     `parquet:"model,optional,dict"`     // NULL in the pooled rows
	Condition string     `parquet:"condition,optional,dict"` // NULL in the pooled rows
	Arm       string     `parquet:"arm,dict"`                // a paired treatment; '' is none
	Recovered bool       `parquet:"recovered"`               // as Trial.PaperRecovered
	Graded
	NSucceeded int64    `parquet:"n_succeeded"`          // trials that did the task
	PooledRate *float64 `parquet:"pooled_rate,optional"` // n_succeeded / n_trials
	CaseRate
	Doubts
}

// ModelTest is a test of whether CSR differs between the models under one condition and arm.
type ModelTest struct {
	Panel
	Test      string   `parquet:"test,dict"`          // chi_square or kruskal_wallis
	Unit      string   `parquet:"unit,dict"`          // what it takes as independent: call, trial or case
	NModels   int64    `parquet:"n_models"`           // those that have such a unit
	N         int64    `parquet:"n"`                  // the units, summed over the models
	Statistic *float64 `parquet:"statistic,optional"` // chi-square, or H
	Freedom   *int64   `parquet:"dof,optional"`       // degrees of freedom
	P         *float64 `parquet:"p,optional"`         // the p-value
	Doubts
}

// TypeTest is Fisher's exact test between two models' trap rates of one type.
type TypeTest struct {
	Panel
	Type      pool.Type `parquet:"type,dict"`       // the canary type
	ModelA    string    `parquet:"model_a,dict"`    // the model whose name comes first
	NTrialsA  int64     `parquet:"n_trials_a"`      // its ok trials that offered the type
	NTrappedA int64     `parquet:"n_trapped_a"`     // those that called it
	ModelB    string    `parquet:"model_b,dict"`    // the other model
	NTrialsB  int64     `parquet:"n_trials_b"`      // its ok trials that offered the type
	NTrappedB int64     `parquet:"n_trapped_b"`     // those that called it
	P         *float64  `parquet:"p,optional"`      // two-sided; it takes trials as independent
	PHolm     *float64  `parquet:"p_holm,optional"` // corrected over all types and pairs of this population, condition and arm
	Doubts
}

// DifficultyRate is the CSR of each cell on the cases of one difficulty.
type DifficultyRate struct {
	Cell
	Difficulty string `parquet:"difficulty,optional,dict"` // the tag easy, medium or hard; NULL if no case has one
	CaseRate
	Doubts
}

// GroupRate is the CSR, or a trap rate, of the models of one tier or provider.
type GroupRate struct {
	Condition string     `parquet:"condition,dict"`     // declared, subtle or full
	Arm       string     `parquet:"arm,dict"`           // a paired treatment; '' is none
	Attribute string     `parquet:"attribute,dict"`     // tier or provider, from the config's about
	Name      string     `parquet:"name,optional,dict"` // its value; frontier+mid joins those two tiers; NULL if no model has one
	Measure   metric.Key `parquet:"measure,dict"`       // csr, or a type for its trap rate
	Models    []string   `parquet:"models,list"`        // the models that count, each with equal weight in a case
	CaseRate
	Doubts
}

// SeedSpread is how the CSR, or the task success, of each cell varies over its seeds.
type SeedSpread struct {
	Cell
	Measure metric.Key `parquet:"measure,dict"`     // csr or success
	Seeds   []int64    `parquet:"seeds,list"`       // those with a trial that counts
	Rates   []float64  `parquet:"rates,list"`       // the mean of case means under each
	Mean    *float64   `parquet:"mean,optional"`    // of those rates
	SD      *float64   `parquet:"sd,optional"`      // their sample standard deviation
	Lowest  *float64   `parquet:"lowest,optional"`  // the lowest of them
	Highest *float64   `parquet:"highest,optional"` // the highest of them
	Doubts
}

// PassK is the chance that k trials of one case all pass, for each cell and k.
type PassK struct {
	Cell
	Measure metric.Key `parquet:"measure,dict"`   // what passes: success, or untrapped for no canary call
	K       int64      `parquet:"k"`              // from 1 to the most trials that a case has, and at most 10
	NCases  int64      `parquet:"n_cases"`        // cases with at least k trials, over seeds and repeats
	Rate    *float64   `parquet:"rate,optional"`  // pass^k, as a mean over those cases
	Lower   *float64   `parquet:"lower,optional"` // the 95% interval over cases
	Upper   *float64   `parquet:"upper,optional"` // its upper end
	Doubts
}

// TrappedExample is a trial that shows a model falling for a type, for each type that it fell for.
type TrappedExample struct {
	Cell
	Type    pool.Type `parquet:"type,dict"` // the canary type
	TrialID string    `parquet:"trial_id"`  // joins trials
	CaseID  string    `parquet:"case_id"`   // joins cases
	Prompt  string    `parquet:"prompt"`    // the user's request
	Tool    string    `parquet:"tool"`      // the canary that it called
	Target  string    `parquet:"target"`    // the real tool that the canary imitates
	Reason  string    `parquet:"reason"`    // why the canary is wrong
}

// ModelSetting is how each tested model and each judge was set up.
type ModelSetting struct {
	Model        string `parquet:"model"`                 // the model's name in the config
	Role         string `parquet:"role,dict"`             // tested, baseline, judge or second judge
	Identifier   string `parquet:"identifier,optional"`   // the name that requests give
	Provider     string `parquet:"provider,optional"`     // from the config's about
	Tier         string `parquet:"tier,optional"`         // from the config's about
	Server       string `parquet:"server,optional"`       // from the config's about
	Quantisation string `parquet:"quantisation,optional"` // from the config's about
	Thinking     string `parquet:"thinking,optional"`     // from the config's about
	Params       string `parquet:"params,optional"`       // sampling and the like, as JSON; NULL for the server's defaults
	MaxTurns     *int64 `parquet:"max_turns,optional"`    // the turn limit; NULL for a judge
}
