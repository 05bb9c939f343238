package casewriter

import (
	"fmt"
	"slices"
	"strings"

	"toolcanary/internal/plan"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/fault"
)

// kind is what a job writes. It is also the second tag of the cases, unless they are plain.
type kind string

const (
	plain   kind = "plain"
	pair    kind = "minimal-pair"
	clarify kind = "needs-question"
	noTool  kind = "no-tool"
)

// job is the unit that is asked for, finished and recorded.
type job struct {
	kind kind
	// tools has two for a pair, none for noTool, and otherwise one. names has their names, which are sorted.
	tools []int
	names []string
	// goal is how many cases, or pairs, there should be, and wanted how many of those are missing.
	goal, wanted int
	// withheld is the required parameter that a clarify request gives no value for.
	withheld string
	// asked is a hash of the writer and of what it is told of the tools.
	asked string
	// earlier has the requests that a model wrote for this job before, if they stand unedited in the file.
	earlier []string
}

func keyOf(k kind, names ...string) string {
	return strings.Join(append([]string{string(k)}, slices.Sorted(slices.Values(names))...), "\x00")
}

func (j job) key() string { return keyOf(j.kind, j.names...) }

// size is how many requests are kept or dropped together.
func (j job) size() int { return max(1, len(j.tools)) }

// missing lists the jobs that the file's cases do not make needless, and that the record does not have.
func (p *project) missing() (jobs []job, err error) {
	chosen, err := p.chosen()
	if err != nil {
		return nil, err
	}
	have, listed, prompts := p.stock(), map[string]bool{}, map[string]string{}
	for _, c := range p.file.cases {
		prompts[hashOf(c.Prompt)] = c.Prompt
	}
	consider := func(j job) {
		slices.SortFunc(j.tools, func(a, b int) int { return strings.Compare(p.tools.all[a].Name, p.tools.all[b].Name) })
		for _, i := range j.tools {
			j.names = append(j.names, p.tools.all[i].Name)
		}
		key := j.key()
		if have[key] >= j.goal || listed[key] {
			return
		}
		j.asked = digest.Of(p.model.Model, p.tools.writing(j, 1, nil).user)
		settled, wrote := p.record.past(j)
		for _, hash := range wrote {
			if prompt, stands := prompts[hash]; stands {
				j.earlier = append(j.earlier, prompt)
			}
		}
		if j.wanted = j.goal - max(have[key], settled); j.wanted > 0 {
			jobs, listed[key] = append(jobs, j), true
		}
	}
	for i, t := range p.tools.all {
		if chosen[i] {
			consider(job{kind: plain, tools: []int{i}, goal: p.PerTool})
			if withheld := toWithhold(t); withheld != "" {
				consider(job{kind: clarify, tools: []int{i}, goal: 1, withheld: withheld})
			}
		}
		for _, other := range p.tools.confusable(i) {
			if chosen[i] || chosen[other] {
				consider(job{kind: pair, tools: []int{i, other}, goal: 1})
			}
		}
	}
	if p.Only == nil {
		consider(job{kind: noTool, goal: (p.PerTool + 1) / 2})
	}
	return jobs, nil
}

// chosen says of each tool whether it passes the filter.
func (p *project) chosen() ([]bool, error) {
	names := tool.Names(p.tools.all)
	chosen := slices.Repeat([]bool{p.Only == nil}, len(names))
	for _, pattern := range p.Only {
		matched := false
		for i, name := range names {
			if plan.Matches(pattern, name) {
				chosen[i], matched = true, true
			}
		}
		if !matched {
			return nil, fault.Input("--only", fmt.Sprintf("%q matches no tool that is not deprecated", pattern), fault.Suggest(pattern, names))
		}
	}
	return chosen, nil
}

// stock counts the file's cases by the key of the job that would write such a case. Drafts do not count.
func (p *project) stock() map[string]int {
	have, byID := map[string]int{}, map[string]*suite.Case{}
	for i := range p.file.cases {
		byID[p.file.cases[i].ID] = &p.file.cases[i]
	}
	for _, c := range byID {
		if c.Draft {
			continue
		}
		for _, name := range c.FirstCalls().Tools() {
			if !c.HasTag(string(pair)) {
				have[keyOf(plain, name)]++
			}
			if partner := byID[c.DiffersFrom]; partner != nil {
				for _, other := range partner.FirstCalls().Tools() {
					have[keyOf(pair, name, other)]++
				}
			}
		}
		if c.Expects(suite.ExpectCall) {
			continue
		}
		// A case that expects a question names no tool, so only its id can tell which one it is about.
		if name, isClarify := strings.CutSuffix(c.ID, clarifySuffix); isClarify {
			have[keyOf(clarify, name)]++
		} else if c.Expects(suite.ExpectAnswer) || c.Expects(suite.ExpectRefuse) {
			have[keyOf(noTool)]++
		}
	}
	return have
}

// toWithhold picks the last required parameter that has no default, since what all tools share, such as a repository, tends to come first.
func toWithhold(t tool.Tool) string {
	properties := t.Schema.Node().Get("properties")
	for _, name := range slices.Backward(t.Required()) {
		if schema := properties.Get(name); schema != nil && schema.Get("default") == nil && !isChoice(schema) {
			return name
		}
	}
	return ""
}
