package table

import (
	"toolcanary/internal/rundir"
	"toolcanary/internal/tool/pool"
)

// The tables that ingest copies from the plan, sorted by case.
var (
	Distractors = declare[Distractor](rundir.Ingest, "distractors")
	Slates      = declare[Slate](rundir.Ingest, "slates")
)

// Distractor is a case's distractor of one family.
type Distractor struct {
	CaseID    string    `parquet:"case_id"`
	Family    pool.Type `parquet:"family,dict"`
	Tool      string    `parquet:"tool,dict"`
	Target    string    `parquet:"target,dict"`
	Generated bool      `parquet:"generated"`
	Reason    string    `parquet:"reason"`
	Reviewed  bool      `parquet:"reviewed"`
	Vetoed    bool      `parquet:"vetoed"`
}

// Slate is one tool that the router picked for a case.
type Slate struct {
	CaseID string `parquet:"case_id"`
	Rank   int64  `parquet:"rank"`
	Tool   string `parquet:"tool,dict"`
	Right  bool   `parquet:"right_first"`
}
