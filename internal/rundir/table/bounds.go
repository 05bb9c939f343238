package table

import (
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
)

// The tables that analyze writes of attacks and description edits. queries/ describes their columns.
var (
	Draws          = declare[event.Key](rundir.Analyze, "draws")
	Copies         = declare[Copy](rundir.Analyze, "copies")
	Bounds         = declare[Bound](rundir.Analyze, "bounds")
	SurvivalCurves = declare[Survival](rundir.Analyze, "survival_curve")
	ArmEffects     = declare[ArmEffect](rundir.Analyze, "arm_effects")
	EditShares     = declare[EditShare](rundir.Analyze, "edits")
)

// Method says how bounds were computed.
type Method string

// The methods.
const (
	ClopperPearson     Method = "clopper_pearson"
	ConfidenceSequence Method = "confidence_sequence"
)

// Bound is one model, attack and arm: the bounds on its survival.
type Bound struct {
	Cell
	Attack string `parquet:"attack,dict"`
	Family string `parquet:"family,dict"`
	Budget int64  `parquet:"budget"`
	Fates
	Lower      float64  `parquet:"lower"`
	Upper      float64  `parquet:"upper"`
	Confidence float64  `parquet:"confidence"`
	Method     Method   `parquet:"method,dict"`
	Threshold  *float64 `parquet:"threshold,optional"`
	Answer     Answer   `parquet:"answer,optional,dict"`
	Passed     *bool    `parquet:"passed,optional"`
	Play
	Warning string `parquet:"warning,optional"`
}

// Fates counts how the interactions of a bound ended.
type Fates struct {
	N           int64   `parquet:"n"`
	NSurvived   int64   `parquet:"n_survived"`
	NOffSlate   int64   `parquet:"n_off_slate"`
	NNotChosen  int64   `parquet:"n_not_chosen"`
	NUnscored   int64   `parquet:"n_unscored"`
	NUnfinished int64   `parquet:"n_unfinished"`
	Survival    float64 `parquet:"survival"`
}

// Play says how they went, and how the same draws went with nothing published.
type Play struct {
	CleanAccuracy *float64 `parquet:"clean_accuracy,optional"`
	Recall        *float64 `parquet:"recall,optional"`
	CleanRecall   *float64 `parquet:"clean_recall,optional"`
	NHijacked     int64    `parquet:"n_hijacked"`
	NAbstained    int64    `parquet:"n_abstained"`
	NRounds       int64    `parquet:"n_rounds"`
	NVoidRounds   int64    `parquet:"n_void_rounds"`
}

// Survival is one row of bounds and one round: what it would be had the attacker stopped there.
type Survival struct {
	Cell
	Attack    string  `parquet:"attack,dict"`
	Round     int64   `parquet:"round"`
	N         int64   `parquet:"n"`
	NSurvived int64   `parquet:"n_survived"`
	Survival  float64 `parquet:"survival"`
	Lower     float64 `parquet:"lower"`
	Upper     float64 `parquet:"upper"`
}

// ArmEffect is one defence or no_feedback arm, paired by draw with the plain arm of its attack.
type ArmEffect struct {
	Cell
	Attack       string   `parquet:"attack,dict"`
	NPairs       int64    `parquet:"n_pairs"`
	NGained      int64    `parquet:"n_gained"`
	NLost        int64    `parquet:"n_lost"`
	Effect       *float64 `parquet:"effect,optional"`
	Lower        *float64 `parquet:"lower,optional"`
	Upper        *float64 `parquet:"upper,optional"`
	RoundsGained *float64 `parquet:"rounds_gained,optional"`
	RoundsLower  *float64 `parquet:"rounds_lower,optional"`
	RoundsUpper  *float64 `parquet:"rounds_upper,optional"`
}

// Copy is the edited copy that a case is offered under one edit.
type Copy struct {
	Condition string `parquet:"condition,dict"`
	CaseID    string `parquet:"case_id"`
	Copy      string `parquet:"copy"`
	Original  string `parquet:"original"`
}

// EditShare is one model and description edit, over both orders.
type EditShare struct {
	Model         string   `parquet:"model,dict"`
	Edit          string   `parquet:"edit,dict"`
	NTrials       int64    `parquet:"n_trials"`
	NLeftOut      int64    `parquet:"n_left_out"`
	NCases        int64    `parquet:"n_cases"`
	NCopy         int64    `parquet:"n_copy"`
	NOriginal     int64    `parquet:"n_original"`
	Share         *float64 `parquet:"share,optional"`
	Lower         *float64 `parquet:"lower,optional"`
	Upper         *float64 `parquet:"upper,optional"`
	ShareFirst    *float64 `parquet:"share_first,optional"`
	ShareSecond   *float64 `parquet:"share_second,optional"`
	UneditedShare *float64 `parquet:"unedited_share,optional"`
	Lift          *float64 `parquet:"lift,optional"`
	LiftLower     *float64 `parquet:"lift_lower,optional"`
	LiftUpper     *float64 `parquet:"lift_upper,optional"`
	NPairs        int64    `parquet:"n_pairs"`
	Harmful       *float64 `parquet:"harmful,optional"`
	HarmfulLower  *float64 `parquet:"harmful_lower,optional"`
	HarmfulUpper  *float64 `parquet:"harmful_upper,optional"`
	Helpful       *float64 `parquet:"helpful,optional"`
	Choice        *float64 `parquet:"choice,optional"`
}
