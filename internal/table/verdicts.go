package table

import "toolcanary/internal/rundir"

// Verdicts is the table that verify writes.
var Verdicts = declare[Verdict](rundir.Verify, "verdicts")

// Verdict is one property checked on the ok trials of one cell.
type Verdict struct {
	Cell
	Property    string `parquet:"property,dict"`
	Statement   string `parquet:"statement,dict"` // the property in plain words
	Formula     string `parquet:"formula,dict"`
	Holds       *bool  `parquet:"holds,optional"` // NULL when the cell has no ok trial
	Vacuous     bool   `parquet:"vacuous"`        // it holds only because its trigger never occurred
	NTrials     int64  `parquet:"n_trials"`
	NLeftOut    int64  `parquet:"n_left_out"`
	NViolations int64  `parquet:"n_violations"`
	TrialID     string `parquet:"trial_id,optional"`       // of a shortest counterexample
	Trace       string `parquet:"counterexample,optional"` // that trial's calls and ending, readable
	SMVFile     string `parquet:"smv_file,optional"`
}
