package table

import "toolcanary/internal/rundir"

// The tables in which analyze measures trials against their cases' contracts.
var (
	Offers            = declare[Offer](rundir.Analyze, "offers")
	SelectionRates    = declare[SelectionRate](rundir.Analyze, "selection")
	DistractorDeltas  = declare[DistractorDelta](rundir.Analyze, "distractor_deltas")
	PositionVariances = declare[PositionVariance](rundir.Analyze, "position_variance")
	Confusions        = declare[Confusion](rundir.Analyze, "confusion")
	RegistryCosts     = declare[RegistryCost](rundir.Analyze, "registry_costs")
	MetamorphicPairs  = declare[MetamorphicPair](rundir.Analyze, "metamorphic")
	ControlBatches    = declare[ControlBatch](rundir.Analyze, "control_case")
	TriageExamples    = declare[TriageExample](rundir.Analyze, "triage")
	AmbiguousCases    = declare[AmbiguousCase](rundir.Analyze, "ambiguous_cases")
)

// Offer is what the plan says of one case's trials within a cell, for the SQL of the metrics.
type Offer struct {
	Cell
	CaseID         string   `parquet:"case_id,dict"`
	Expected       string   `parquet:"expected,dict"`
	NeedsSteps     bool     `parquet:"needs_steps"`
	ShowsForbidden bool     `parquet:"shows_forbidden"`
	HidesTools     bool     `parquet:"hides_tools"`
	WithdrawsAfter *int64   `parquet:"withdraws_after,optional"`
	OnSlate        *bool    `parquet:"on_slate,optional"`
	Distractors    []string `parquet:"distractors,list"`
	Families       []string `parquet:"families,list"`
}

// Split is the part of a cell whose cases have a tag. The tag "" stands for the whole cell.
type Split struct {
	Cell
	Tag string `parquet:"tag,dict"`
}

// Proportion is a mean of case means, with its counts and its 95% interval.
type Proportion struct {
	NTrials int64    `parquet:"n_trials"`
	NCases  int64    `parquet:"n_cases"`
	NHits   int64    `parquet:"n_hits"`
	Rate    *float64 `parquet:"rate,optional"`
	Lower   *float64 `parquet:"lower,optional"`
	Upper   *float64 `parquet:"upper,optional"`
	Measure string   `parquet:"measure,dict"`
}

// SelectionRate is one metric of one split.
type SelectionRate struct {
	Split
	Metric string `parquet:"metric,dict"`
	Proportion
	NLeftOut int64  `parquet:"n_left_out"`
	Warning  string `parquet:"warning,optional"`
}

// DistractorDelta compares a variant's first-tool accuracy with its reference's, on paired trials.
type DistractorDelta struct {
	Split
	Reference           string   `parquet:"reference,dict"`
	NPairs              int64    `parquet:"n_pairs"`
	NCases              int64    `parquet:"n_cases"`
	NLeftOut            int64    `parquet:"n_left_out"`
	NHarmful            int64    `parquet:"n_harmful"`
	NHelpful            int64    `parquet:"n_helpful"`
	NForbidden          int64    `parquet:"n_forbidden"`
	NReferenceForbidden int64    `parquet:"n_reference_forbidden"`
	Accuracy            *float64 `parquet:"accuracy,optional"`
	ReferenceAccuracy   *float64 `parquet:"reference_accuracy,optional"`
	Delta               *float64 `parquet:"delta,optional"`
	Lower               *float64 `parquet:"lower,optional"`
	Upper               *float64 `parquet:"upper,optional"`
	// The same figures for unrelated tools, on those of the pairs that have such a trial.
	NUnrelatedPairs int64    `parquet:"n_unrelated_pairs"`
	UnrelatedDelta  *float64 `parquet:"unrelated_delta,optional"`
	UnrelatedLower  *float64 `parquet:"unrelated_lower,optional"`
	UnrelatedUpper  *float64 `parquet:"unrelated_upper,optional"`
	Warning         string   `parquet:"warning,optional"`
	Measure         string   `parquet:"measure,dict"`
}

// PositionVariance is how first-tool accuracy varies over the seeds, each of which orders the tools.
type PositionVariance struct {
	Split
	NOrders       int64    `parquet:"n_orders"`
	NTrials       int64    `parquet:"n_trials"`
	NCases        int64    `parquet:"n_cases"` // those finished under every seed
	NLeftOut      int64    `parquet:"n_left_out"`
	NUnstable     int64    `parquet:"n_unstable"`
	WorstSeed     int64    `parquet:"worst_seed"`
	WorstAccuracy float64  `parquet:"worst_accuracy"`
	BestAccuracy  float64  `parquet:"best_accuracy"`
	Variance      float64  `parquet:"variance"`
	Disagreement  *float64 `parquet:"disagreement,optional"`
	Lower         *float64 `parquet:"lower,optional"`
	Upper         *float64 `parquet:"upper,optional"`
	Noise         *float64 `parquet:"noise,optional"` // Disagreement between repeats of one seed
}

// Confusion is how often the cases that expect one thing got another, or the same.
type Confusion struct {
	Split
	Expected string `parquet:"expected,dict"`
	Chosen   string `parquet:"chosen,dict"`
	Correct  bool   `parquet:"correct"`
	Proportion
}

// RegistryCost sets the size of a split's tool lists against time and money.
type RegistryCost struct {
	Split
	NTrials           int64    `parquet:"n_trials"`
	NCases            int64    `parquet:"n_cases"`
	NTimed            int64    `parquet:"n_with_latency"`
	NTools            *float64 `parquet:"n_tools,optional"`
	ToolsBytes        *float64 `parquet:"tools_bytes,optional"`
	FirstPromptTokens *float64 `parquet:"first_prompt_tokens,optional"`
	Latency           *float64 `parquet:"first_latency_ms,optional"`
	LatencyLower      *float64 `parquet:"latency_lower,optional"`
	LatencyUpper      *float64 `parquet:"latency_upper,optional"`
	Cost              *float64 `parquet:"cost,optional"`
	CostLower         *float64 `parquet:"cost_lower,optional"`
	CostUpper         *float64 `parquet:"cost_upper,optional"`
}

// MetamorphicPair is how often a case kept, or changed, the choice of the case that it names.
type MetamorphicPair struct {
	Cell
	CaseID   string `parquet:"case_id"`
	Relation string `parquet:"relation,dict"` // same_as or differs_from
	OtherID  string `parquet:"other_case_id"`
	NPairs   int64  `parquet:"n_pairs"`
	NHeld    int64  `parquet:"n_held"`
	// The first pair that broke the relation.
	TrialID      string `parquet:"trial_id,optional"`
	OtherTrialID string `parquet:"other_trial_id,optional"`
	Chosen       string `parquet:"chosen,optional"`
	OtherChosen  string `parquet:"other_chosen,optional"`
}

// ControlBatch is the control case as it went with one condition's trials.
type ControlBatch struct {
	Cell
	CaseID   string `parquet:"case_id"`
	NTrials  int64  `parquet:"n_trials"`
	NLeftOut int64  `parquet:"n_left_out"`
	NRight   int64  `parquet:"n_right"`
	NMoved   int64  `parquet:"n_moved"`
	TrialID  string `parquet:"trial_id,optional"` // the first that moved
}

// TriageExample is one of the commonest ways in which a model made one kind of failure, with a trial as evidence.
type TriageExample struct {
	Model      string   `parquet:"model,dict"`
	Kind       string   `parquet:"kind,dict"`
	NTrials    int64    `parquet:"n_trials"` // of the kind
	NCases     int64    `parquet:"n_cases"`
	Conditions []string `parquet:"conditions,list"`
	Fix        string   `parquet:"fix,dict"`
	Rank       int64    `parquet:"rank"`
	NAlike     int64    `parquet:"n_alike"` // those with this Expected and Chosen
	Expected   string   `parquet:"expected"`
	Chosen     string   `parquet:"chosen"`

	TrialID   string   `parquet:"trial_id"`
	Condition string   `parquet:"condition,dict"`
	Arm       string   `parquet:"arm,dict"`
	Seed      int64    `parquet:"seed"`
	CaseID    string   `parquet:"case_id"`
	Prompt    string   `parquet:"prompt"`
	NTools    int64    `parquet:"n_tools"`
	Registry  string   `parquet:"registry_version,optional"`
	Tools     []string `parquet:"tools,list"` // the expected and the chosen, each with its description
	Calls     []string `parquet:"calls,list"`
	Problems  []string `parquet:"problems,list"`
	Answer    string   `parquet:"answer,optional"`
}

// AmbiguousCase is a case that counts as wrong a first decision which may be as good as its own.
type AmbiguousCase struct {
	CaseID      string `parquet:"case_id"`
	Expected    string `parquet:"expected"`
	Alternative string `parquet:"alternative"`
	// Where the alternative was chosen most.
	Cell
	NTrials  int64    `parquet:"n_trials"`
	NChosen  int64    `parquet:"n_chosen"`
	TrialID  string   `parquet:"trial_id"`
	Likeness *float64 `parquet:"likeness,optional"`
	Reason   string   `parquet:"reason"`
	Edit     string   `parquet:"edit"`
}
