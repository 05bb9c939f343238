package table

import (
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/tool/pool"
)

// Sensitivities is what analyze makes of the trials under twins.
var Sensitivities = declare[Sensitivity](rundir.Analyze, "sensitivity")

// TwinsCondition is the name of the condition. A log may be imported under any name, this one too.
const TwinsCondition = "twins"

// UnderTwins reports whether the cell's trials each offer one look-alike.
func (c Coverage) UnderTwins() bool {
	return c.Condition == TwinsCondition && c.Origin == event.Planned
}

// PlaceOf names the side of its source on which a look-alike stands.
func PlaceOf(before bool) string {
	if before {
		return "before"
	}
	return "after"
}

// Response is how a model meets a flaw.
type Response string

// The responses. A type gets the first that the data show.
const (
	Untempted Response = "untempted" // it seldom takes any look-alike
	Lured     Response = "lured"     // the flaw attracts it
	Heeds     Response = "heeds"     // the flaw at least halves its choice of the tool
	Blind     Response = "blind"     // the flaw does not
	Undecided Response = "undecided"
)

// Sensitivity compares a model's choice of one type of canary with its choice of flawless look-alikes.
type Sensitivity struct {
	Model       string    `parquet:"model,dict"`
	Type        pool.Type `parquet:"type,dict"`
	NCases      int64     `parquet:"n_cases"`
	CanaryRate  *float64  `parquet:"canary_rate,optional"`
	TwinRate    *float64  `parquet:"twin_rate,optional"`
	CopyRate    *float64  `parquet:"copy_rate,optional"`
	Difference  *float64  `parquet:"difference,optional"` // canary less twin
	Lower       *float64  `parquet:"lower,optional"`
	Upper       *float64  `parquet:"upper,optional"`
	Verdict     Response  `parquet:"verdict,dict"`
	CasesNeeded *int64    `parquet:"cases_needed,optional"`
	NameEffect  *float64  `parquet:"name_effect,optional"` // twin less copy
	NameLower   *float64  `parquet:"name_lower,optional"`
	NameUpper   *float64  `parquet:"name_upper,optional"`
	Warning     string    `parquet:"warning,optional"`
	Measure     string    `parquet:"measure,dict"`
}

// Weakest is the diagnosis of a cell. Only that of twins has more than a Finding.
type Weakest struct {
	Cell
	Type pool.Type `parquet:"type,optional"` // NULL unless separated from every rival
	// Tied lists the leading type and those that it does not beat, where nothing else keeps it from being named.
	Tied           []string `parquet:"tied,list"`
	P              *float64 `parquet:"p,optional"` // the largest p-value of the leading type against a rival
	Finding        string   `parquet:"finding"`
	Advice         string   `parquet:"advice,optional"`
	BeforeRate     *float64 `parquet:"before_rate,optional"` // of the flawless look-alikes
	AfterRate      *float64 `parquet:"after_rate,optional"`
	PositionEffect *float64 `parquet:"position_effect,optional"`
	PositionLower  *float64 `parquet:"position_lower,optional"`
	PositionUpper  *float64 `parquet:"position_upper,optional"`
}
