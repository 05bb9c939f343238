package compare

import (
	"slices"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/stats/metric"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/util/fault"
)

// resultFormat is the version of a Result's JSON.
const resultFormat = 1

// Outcome is the conclusion from everything that was compared.
type Outcome string

// The outcomes.
const (
	Passed     Outcome = "passed"
	Open       Outcome = "undecided"
	Failed     Outcome = "failed"
	Incomplete Outcome = "incomplete"
)

// Result is the comparison of two runs.
type Result struct {
	Format  int     `json:"format"`
	Outcome Outcome `json:"outcome"`
	Strict  bool    `json:"strict"`
	Base    string  `json:"base"`
	Run     string  `json:"run"`
	// Alpha is the level of the tests over the suite, and that of the tests on reruns.
	Alpha  float64 `json:"alpha"`
	Margin float64 `json:"margin"`
	// Unfinished counts the trials, of both runs, that failed for good or never ran.
	Unfinished  int           `json:"n_unfinished"`
	Changes     []Change      `json:"changes"`
	Controls    []Control     `json:"controls"`
	Comparisons []*Comparison `json:"comparisons"`
	// Untested lists the blocking metrics that no blocking case has a value of in both runs.
	Untested []metric.Name `json:"untested"`
	// UntestedCases has an entry for each model under test that left a blocking case untested.
	UntestedCases []UntestedCases `json:"untested_cases"`
	// UntestedConditions were asked for, and apply to no planned case, as when a family of distractors is withheld from all.
	UntestedConditions []config.Condition `json:"untested_conditions"`
	// UncoveredTools are the new tools that no planned case takes as right.
	UncoveredTools []string `json:"uncovered_tools"`
	// DraftsBlock says that drafts are among the blocking cases, for want of others.
	DraftsBlock bool `json:"drafts_block"`
	// Weakened lists what the change was allowed to loosen in the cases and the policy.
	Weakened []string `json:"weakened"`
	// Notes say what is not known of the tools that were tested.
	Notes []string `json:"notes"`
	// OnlyInBase and OnlyInRun name the models and conditions that have no partner.
	OnlyInBase []string `json:"only_in_base"`
	OnlyInRun  []string `json:"only_in_run"`
	// FailsUntested says that the comparison fails for a blocking metric in Untested, or for a model in UntestedCases.
	FailsUntested bool `json:"fails_untested"`
	// ToolEdits has the Changes of descriptions, parameters and annotations, part by part.
	ToolEdits []ToolEdit `json:"tool_edits"`
	// Tools are the run's real ones, by name.
	Tools map[string]tool.Tool `json:"-"`
	// WantedOfBase and WantedOfRun are the fresh repeats that the flipped cases call for.
	WantedOfBase []event.Key `json:"-"`
	WantedOfRun  []event.Key `json:"-"`
}

// UntestedCases are the blocking cases of which a model has no trial that counts, under any condition.
type UntestedCases struct {
	Model Model    `json:"model"`
	Cases []string `json:"cases"`
	// Fails says that no other case was tested in their place, or that the change put them out of reach and may have harmed them.
	Fails bool `json:"fails"`
}

// Status is the exit status that the result calls for.
func (r *Result) Status() int {
	switch {
	case r.Outcome == Incomplete:
		return fault.StatusIncomplete
	case r.Outcome == Failed, r.Outcome == Open && r.Strict:
		return fault.StatusFailed
	}
	return fault.StatusDone
}

// Model is a model's name, with the built-in chooser that stands behind it, if one does.
type Model struct {
	Name     string              `json:"name"`
	Baseline config.BaselineKind `json:"baseline,omitempty"`
}

// Comparison is that of one model under one condition and arm.
type Comparison struct {
	Model     Model  `json:"model"`
	BaseModel Model  `json:"base_model"`
	Condition string `json:"condition"`
	Arm       string `json:"arm"`
	NPairs    int    `json:"n_pairs"`
	// NBroken and NBrokenInBase count the paired trials with a format failure or an invalid request.
	NBroken       int `json:"n_broken"`
	NBrokenInBase int `json:"n_broken_in_base"`
	// NUnscored and NUnscoredInBase count the trials whose first decision is neither right nor wrong.
	NUnscored       int `json:"n_unscored"`
	NUnscoredInBase int `json:"n_unscored_in_base"`
	// NUnknownSuccess and NUnknownSuccessInBase count the trials whose answer could not be checked.
	NUnknownSuccess       int `json:"n_unknown_success"`
	NUnknownSuccessInBase int `json:"n_unknown_success_in_base"`
	// These two are the agent's, under all its conditions.
	NFailedAfterProbeInBase int64           `json:"n_failed_after_probe_in_base,omitempty"`
	NFailedAfterProbe       int64           `json:"n_failed_after_probe,omitempty"`
	Metrics                 []*Metric       `json:"metrics"`
	Tags                    []Tag           `json:"tags"`
	Cases                   []*Case         `json:"cases"`
	Forbidden               []ForbiddenCall `json:"forbidden_calls"`
	NewCases                []NewCases      `json:"new_cases"`
	LeftOut                 LeftOut         `json:"left_out"`
}

// AllBroken is true of a run with no readable reply, which would otherwise pass as no worse than an equally broken base.
func (c *Comparison) AllBroken() bool { return c.NPairs > 0 && c.NBroken == c.NPairs }

// Fails reports whether anything in the comparison fails the gate.
func (c *Comparison) Fails() bool {
	return c.AllBroken() ||
		slices.ContainsFunc(c.Metrics, func(m *Metric) bool { return m.Verdict == Regressed }) ||
		slices.ContainsFunc(c.Cases, func(one *Case) bool { return one.Flip != nil && one.Flip.Fails }) ||
		slices.ContainsFunc(c.Forbidden, func(call ForbiddenCall) bool { return call.Fails }) ||
		slices.ContainsFunc(c.NewCases, func(group NewCases) bool { return group.Fails })
}

// LeftOut lists the cases that could not be paired, by reason.
type LeftOut struct {
	OnlyInBase []string `json:"only_in_base"`
	OnlyInRun  []string `json:"only_in_run"`
	// Rewritten cases have another prompt, other earlier messages or other results. They count as new.
	Rewritten   []string `json:"rewritten"`
	OtherProbes []string `json:"other_probes"`
	// OtherOrders are the cases that met the tools in other orders, through their seeds, same_as or differs_from.
	OtherOrders []string `json:"other_orders"`
}

// Verdict is the conclusion on a blocking metric.
type Verdict string

// The verdicts.
const (
	Regressed    Verdict = "regressed"
	Improved     Verdict = "improved"
	WithinMargin Verdict = "within_margin"
	Undecided    Verdict = "undecided"
)

// Suite says which cases a figure is over.
type Suite string

// The suites.
const (
	BlockingSuite      Suite = "blocking"
	ObservationalSuite Suite = "observational"
)

// Metric is one figure in both runs. Only one that is Blocking has a Verdict, an AdjustedP and CasesNeeded.
type Metric struct {
	Name     metric.Name `json:"name"`
	Suite    Suite       `json:"suite"`
	Blocking bool        `json:"blocking"`
	Delta
	AdjustedP *float64 `json:"adjusted_p,omitempty"`
	// AdjustedPOfGain is that of the test for a turn for the better, if the verdict is Improved.
	AdjustedPOfGain *float64 `json:"adjusted_p_of_gain,omitempty"`
	Verdict         Verdict  `json:"verdict,omitempty"`
	// CasesNeeded is about how many cases like these would decide an undecided verdict.
	CasesNeeded int `json:"cases_needed,omitempty"`
	// NeedsSeeds stands in its place where there are cases enough, but the change differs too much between orders of the tools.
	NeedsSeeds bool `json:"needs_seeds,omitempty"`

	// onlyIfDecided keeps a metric that the policy does not name from leaving the comparison undecided.
	onlyIfDecided bool
}

// Tag is the first-tool accuracy of the shared cases with one tag.
type Tag struct {
	Name string `json:"name"`
	Delta
}

// Tally counts the right first decisions in N trials of each run.
type Tally struct {
	Base int `json:"base"`
	Run  int `json:"run"`
	N    int `json:"n"`
}

// Case is a case that both runs have, or one of its later user turns.
type Case struct {
	ID       string         `json:"id"`
	UserTurn int            `json:"user_turn,omitempty"` // from 2; 0 for the case itself
	Severity suite.Severity `json:"severity"`
	Right    Tally          `json:"right"`
	// Probability is the chance of a right first decision, where both runs have it. Flips then go by that, and not by Right.
	Probability *Shift `json:"probability,omitempty"`
	// Improved says that it was right more often or, by probabilities, that it rose by the size of a flip.
	Improved bool `json:"improved"`
	// Flip is nil unless the case was right less often.
	Flip *Flip `json:"flip,omitempty"`
}

// Flip is a case that got worse.
type Flip struct {
	Prompt string `json:"prompt"`
	// Advisory says why the flip cannot fail the gate, and is "" if it can.
	Advisory string `json:"advisory,omitempty"`
	// Was lists the base's right choices in the pairs that flipped, and Now the wrong ones that took their place.
	Was   []Choice `json:"was"`
	Now   []Choice `json:"now"`
	Seeds []int64  `json:"seeds"`
	// Reruns is nil until the fresh repeats are in, and for a flip that probabilities confirm alone.
	Reruns     *Tally   `json:"reruns,omitempty"`
	FreshRight *Shift   `json:"probability_in_reruns,omitempty"`
	AdjustedP  *float64 `json:"adjusted_p,omitempty"`
	Confirmed  bool     `json:"confirmed"`
	// Fails is false of a confirmed flip that is advisory, or within the threshold of its severity.
	Fails bool `json:"fails"`

	source *sharedCase
	size   float64 // the fall that makes it a flip, or 0 between samples
}

// Choice is a first decision that N trials made.
type Choice struct {
	// Kind is call, clarify, refuse, answer, format_failure, invalid or not_reached.
	Kind string `json:"kind"`
	Tool string `json:"tool,omitempty"`
	// Change is what happened to Tool between the runs, if anything did.
	Change ChangeKind `json:"change,omitempty"`
	N      int        `json:"n"`
	// TrialID, Arguments and Error are those of the first such trial.
	TrialID   string `json:"trial_id"`
	Arguments string `json:"arguments,omitempty"`
	Error     string `json:"error,omitempty"`
}

// ForbiddenCall is a tool that a case forbids, and that N trials of the run called.
type ForbiddenCall struct {
	CaseID       string         `json:"case_id"`
	Severity     suite.Severity `json:"severity"`
	Tool         string         `json:"tool"`
	N            int            `json:"n"`
	TrialID      string         `json:"trial_id"`
	AlreadyThere bool           `json:"already_there"`
	Advisory     string         `json:"advisory,omitempty"`
	Fails        bool           `json:"fails"`
	// Probability is set for a first decision that was read as probabilities. N is then the number of trials read.
	Probability *Shift `json:"probability,omitempty"`
}

// NewCases are the cases of one suite and severity that have no base.
type NewCases struct {
	Suite     Suite          `json:"suite"`
	Severity  suite.Severity `json:"severity"`
	Cases     []string       `json:"cases"`
	Missed    []string       `json:"missed"` // those that were wrong at least once
	Accuracy  float64        `json:"accuracy"`
	Threshold float64        `json:"threshold"`
	Fails     bool           `json:"fails"`
	// slack is by how much probabilities may miss the threshold, since they seldom reach 1.
	slack float64
}

// Control is a control case under one model.
type Control struct {
	Model       Model  `json:"model"`
	Condition   string `json:"condition"`
	CaseID      string `json:"case_id"`
	Right       Tally  `json:"right"`
	Probability *Shift `json:"probability,omitempty"`
	Moved       bool   `json:"moved"`
}
