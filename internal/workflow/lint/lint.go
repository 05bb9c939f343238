// Package lint finds, with no model, what in a registry's names and descriptions leads a model to the wrong tool.
package lint

import (
	"fmt"
	"slices"
	"strings"

	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

// Rule is a kind of finding.
type Rule string

// The rules.
const (
	DuplicateName        Rule = "duplicate-name"
	DuplicateDescription Rule = "duplicate-description"
	VagueDescription     Rule = "vague-description"
	Boast                Rule = "boast"
	SilentMutation       Rule = "silent-mutation"
	Deprecated           Rule = "deprecated"
	MissingDescription   Rule = "missing-description"
	UndescribedParameter Rule = "undescribed-parameter"
	NotEnglish           Rule = "not-english"
	LargeSchema          Rule = "large-schema"
)

// Rules lists them all.
var Rules = []Rule{
	DuplicateName, DuplicateDescription, VagueDescription, Boast, SilentMutation, Deprecated, MissingDescription, UndescribedParameter, NotEnglish, LargeSchema,
}

// Finding is one fault of one tool.
type Finding struct {
	Rule Rule   `json:"rule"`
	Tool string `json:"tool"`
	// Other is the second tool, where the fault lies between two.
	Other   string `json:"other,omitempty"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Problem string `json:"problem"`
	Fix     string `json:"fix"`
}

// Options say what not to report.
type Options struct {
	// Interchangeable tools are meant to overlap.
	Interchangeable []suite.Refs
	// Ignore holds RULE or RULE:TOOL.
	Ignore []string
}

// Report is the findings on a registry, in the order of its tools.
type Report struct {
	Tools    int       `json:"tools"`
	Ignored  int       `json:"ignored"`
	Findings []Finding `json:"findings"`
}

// Check lints tools as one registry.
func Check(tools []tool.Tool, opts Options) (Report, error) {
	ignored, err := parseIgnore(opts.Ignore)
	if err != nil {
		return Report{}, err
	}
	names := make(map[string]bool, len(tools))
	for _, t := range tools {
		names[t.Name] = true
	}
	report := Report{Tools: len(tools), Findings: []Finding{}}
	duplicates := findDuplicates(tools, opts.Interchangeable)
	for i, t := range tools {
		for _, f := range slices.Concat(duplicates[i], boasts(t), silentMutation(t), deprecated(t, names), missingDescription(t),
			undescribedParameters(t), notEnglish(t), largeSchema(t)) {
			f.Tool, f.File, f.Line, f.Column = t.Name, t.At.File, t.At.Line, t.At.Column
			if ignored[exception{f.Rule, ""}] || ignored[exception{f.Rule, f.Tool}] || ignored[exception{f.Rule, f.Other}] {
				report.Ignored++
			} else {
				report.Findings = append(report.Findings, f)
			}
		}
	}
	return report, nil
}

// exception is a rule to ignore for one tool, or for all if tool is "".
type exception struct {
	rule Rule
	tool string
}

func parseIgnore(written []string) (map[exception]bool, error) {
	ignored := map[exception]bool{}
	for _, one := range written {
		rule, name, _ := strings.Cut(one, ":")
		if !slices.Contains(Rules, Rule(rule)) {
			var known []string
			for _, r := range Rules {
				known = append(known, string(r))
			}
			return nil, fault.Input("--ignore", fmt.Sprintf("unknown rule %q", rule), fault.Suggest(rule, known))
		}
		ignored[exception{Rule(rule), name}] = true
	}
	return ignored, nil
}

func (f Finding) place() tree.Pos { return tree.Pos{File: f.File, Line: f.Line, Column: f.Column} }
