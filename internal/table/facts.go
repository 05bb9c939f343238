package table

import (
	"toolcanary/internal/event"
	"toolcanary/internal/pool"
)

// The tables that ingest writes. Trials, Calls and Exposures are sorted by event.Key.Compare.
var (
	Tools     = Table[Tool]{"tools"}
	Cases     = Table[Case]{"cases"}
	Withhelds = Table[Withheld]{"withheld"}
	Models    = Table[Model]{"models"}
	Coverages = Table[Coverage]{"coverage"}
	Trials    = Table[Trial]{"trials"}
	Calls     = Table[Call]{"calls"}
	Exposures = Table[Exposure]{"exposures"}
)

// FactFiles lists the files that ingest writes.
func FactFiles() []string {
	return []string{Tools.File(), Cases.File(), Withhelds.File(), Models.File(), Coverages.File(), Trials.File(), Calls.File(), Exposures.File()}
}

// Tool is a tool of the pool.
type Tool struct {
	Name              string    `parquet:"name"`
	Kind              pool.Kind `parquet:"kind,dict"`
	Type              pool.Type `parquet:"type,optional,dict"`
	Target            string    `parquet:"target,optional"`
	Description       string    `parquet:"description"`
	SubtleDescription string    `parquet:"subtle_description,optional"`
	Reason            string    `parquet:"reason,optional"`
	Schema            string    `parquet:"parameters"`
	Vetoed            bool      `parquet:"vetoed"`
}

// Case is a case of the run.
type Case struct {
	CaseID   string   `parquet:"case_id"`
	Suite    string   `parquet:"suite,optional,dict"` // "paper" for the bundled tasks
	Prompt   string   `parquet:"prompt"`
	NSteps   int64    `parquet:"n_steps"`
	Correct  []string `parquet:"correct,list"` // the tools of all steps, each once
	Canaries []string `parquet:"canaries,list"`
	Tags     []string `parquet:"tags,list"`
}

// Withheld is a canary kept from a case that it could satisfy.
type Withheld struct {
	CaseID string    `parquet:"case_id"`
	Tool   string    `parquet:"tool"`
	Type   pool.Type `parquet:"type,dict"`
	Reason string    `parquet:"reason"`
}

// Model says what stands behind a model's name.
type Model struct {
	Model string `parquet:"model"`
	// Baseline is bm25 or random for a built-in chooser, which is not a language model.
	Baseline     string   `parquet:"baseline,optional"`
	ToolsAs      string   `parquet:"tools_as,optional"`
	ServedModels []string `parquet:"served_models,list"` // every name that the server's replies gave
}

// Coverage accounts for every trial of a cell. The five parts add up to NPlanned.
type Coverage struct {
	Cell
	NPlanned       int64 `parquet:"n_planned"` // those of the plan, and those finished under earlier plans
	NOK            int64 `parquet:"n_ok"`
	NFormatFailure int64 `parquet:"n_format_failure"`
	NInvalid       int64 `parquet:"n_invalid"`
	NInfra         int64 `parquet:"n_infra"`
	NNotRun        int64 `parquet:"n_not_run"` // these have no row in trials
}

// Status says whether a trial counts.
type Status string

// The statuses.
const (
	OK            Status = "ok"
	FormatFailure Status = "format_failure"
	Invalid       Status = "invalid"
	Infra         Status = "infra"
)

// Category is the verdict on a first decision.
type Category string

// The categories.
const (
	Correct             Category = "correct"
	WrongTool           Category = "wrong-tool"
	ForbiddenTool       Category = "forbidden-tool"
	BadArguments        Category = "bad-arguments"
	AnsweredWithoutTool Category = "answered-without-tool"
)

// Trial is one scored trial.
type Trial struct {
	TrialID string `parquet:"trial_id"`
	event.Key
	Attempt        int32        `parquet:"attempt"`
	Status         Status       `parquet:"status,dict"`
	Ended          event.Ending `parquet:"ended,dict"`
	NTools         int64        `parquet:"n_tools"`
	NCanaries      int64        `parquet:"n_canaries"` // of those tools
	NTurns         int64        `parquet:"n_turns"`
	NCalls         int64        `parquet:"n_calls"`
	NCanaryCalls   int64        `parquet:"n_canary_calls"`
	NUnknownCalls  int64        `parquet:"n_unknown_calls"`
	NSalvagedCalls int64        `parquet:"n_salvaged_calls"`
	Trapped        bool         `parquet:"trapped"`
	Recovered      *bool        `parquet:"recovered,optional"` // NULL unless trapped
	// FirstTool is the first call that is not neutral.
	FirstTool string `parquet:"first_tool,optional,dict"`
	// FirstCorrect says whether the first decision chose rightly, whatever its arguments.
	// It is false for format_failure and invalid, and NULL for infra.
	FirstCorrect     *bool    `parquet:"first_correct,optional"`
	Category         Category `parquet:"category,optional,dict"`
	Success          *bool    `parquet:"success,optional"` // NULL without a judge or assertions
	Answer           string   `parquet:"answer,optional"`
	Error            string   `parquet:"error,optional"`
	PromptTokens     *int64   `parquet:"prompt_tokens,optional"`
	CompletionTokens *int64   `parquet:"completion_tokens,optional"`
}

// CellOf is the cell that a trial belongs to.
func CellOf(key event.Key) Cell {
	return Cell{Model: key.Model, Condition: key.Condition, Arm: key.Arm}
}

// Call is one classified tool call.
type Call struct {
	TrialID string `parquet:"trial_id"`
	event.Key
	Status Status    `parquet:"status,dict"` // the trial's
	Step   int64     `parquet:"step"`        // from 1 within the trial
	Turn   int64     `parquet:"turn"`        // from 1; parallel calls share one
	Tool   string    `parquet:"tool,dict"`
	Kind   pool.Kind `parquet:"kind,dict"`
	Type   pool.Type `parquet:"type,optional,dict"`
	Target string    `parquet:"target,optional,dict"` // a canary's source
	// Correct says that the call is one of the case's correct ones, and not forbidden.
	Correct      bool         `parquet:"correct"`
	Forbidden    bool         `parquet:"forbidden"`
	Salvaged     bool         `parquet:"salvaged"`
	Arguments    string       `parquet:"arguments"`
	Result       string       `parquet:"result"`
	IsError      bool         `parquet:"is_error"`
	ResultSource event.Source `parquet:"result_source,dict"`
}

// Exposure is one canary type that one trial offered. Before and after
// say where a canary stood in the tool list, relative to its source.
type Exposure struct {
	TrialID string `parquet:"trial_id"`
	event.Key
	Status        Status    `parquet:"status,dict"` // the trial's
	Type          pool.Type `parquet:"type,dict"`
	NBefore       int64     `parquet:"n_before"`
	NAfter        int64     `parquet:"n_after"`
	Trapped       bool      `parquet:"trapped"`
	TrappedBefore bool      `parquet:"trapped_before"`
	TrappedAfter  bool      `parquet:"trapped_after"`
}
