package table

import "slices"

// everyColumn stands for a change to which rows a table has.
const everyColumn = "*"

// changedBy lists, for each number of the rules, the columns that it computes by another method than the one
// before. A column that only follows from one of these, in a table of a later stage, need not be listed.
var changedBy = map[int]map[string][]string{
	2: {
		"tools": {"mutates"},
		"cases": {"read_only", "tags"},
		"trials": {
			"decision", "first_correct", "category", "finding", "first_tool", "first_arguments", "arguments_valid", "advisory", "registry_version",
			"first_latency_ms", "target_position", "recovered", "n_forbidden_calls", "n_distractor_calls", "sequence_correct", "grounded", "answer_supported",
			"n_side_effects", "n_unexpected_effects", "checked", "success", "success_source",
			"answer", "error",
		},
		"calls":             {"mutation", "correct", "forbidden", "kind", "type", "target", "tool", "arguments", "result"},
		"grades":            {"reason"},
		"rejects":           {"reason"},
		"argument_findings": {everyColumn},
		"side_effects":      {everyColumn},
		"interactions":      {everyColumn},
		"rounds":            {everyColumn},
		"stops":             {everyColumn},
		// A call of unknown effect no longer keeps a case that may change things from being checked.
		"verdicts": {everyColumn}, "predictions": {everyColumn},
		// Only a tool of the same job may take a right one's place, and the advice blames descriptions first.
		"ambiguous_cases": {everyColumn}, "triage": {"fix"},
		"weakest_types": {everyColumn}, // only twins name one
		// Recovery needs the canary's step to be done again, and is unknown of a trial that was stopped at its first decision.
		"recovery": {"n_recovered", "n_cases", "rate", "lower", "upper", "bootstrap_lower", "bootstrap_upper", "pooled_rate", "warning"},
		// These leave out the trials that offered no canary.
		"csr": {everyColumn}, "csr_by_difficulty": {everyColumn}, "group_rates": {everyColumn}, "model_tests": {everyColumn},
		"seed_spread": {everyColumn}, "pass_k": {everyColumn}, "success_correlations": {everyColumn}, "recovery_outcomes": {everyColumn},
		"contrasts": {everyColumn}, "arm_effects": {everyColumn}, "type_tests": {"warning"},
		// Gaffke's interval took the place of the betting interval.
		"trap_rates": {"lower", "upper"}, "trap_positions": {"lower", "upper"},
		"selection": {"lower", "upper"}, "confusion": {"lower", "upper"}, "position_variance": {"lower", "upper"},
		"success_rates": {"lower", "upper"}, "success_drops": {"lower", "upper"},
		"flips":             {"harmful_lower", "harmful_upper", "helpful_lower", "helpful_upper"},
		"distractor_deltas": {"lower", "upper", "unrelated_lower", "unrelated_upper"},
		"edits":             {"lower", "upper", "lift_lower", "lift_upper", "harmful_lower", "harmful_upper"},
	},
}

// ChangedSince reports whether the method of a column has changed since the rules of that number.
// With no column, it is whether the table's rows may be other ones.
func ChangedSince(rules int, table, column string) bool {
	for number, tables := range changedBy {
		if number > rules && (slices.Contains(tables[table], column) || slices.Contains(tables[table], everyColumn)) {
			return true
		}
	}
	return false
}
