package plan

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"toolcanary/internal/config"
	"toolcanary/internal/suite"
	"toolcanary/internal/util/fault"
)

// Filter keeps the trials that match at least one pattern of each list that has any. A pattern may hold * and ?.
type Filter struct {
	Models, Conditions, Cases, Tags []string
}

// Narrow returns the setup with only what the filter keeps. A pattern that matches nothing is an error.
func (s *Setup) Narrow(f Filter) (*Setup, error) {
	p := s.Plan
	var errs [4]error
	p.Models, errs[0] = keep(p.Models, f.Models, "--models", Matches, func(m config.Model) []string { return []string{m.Name} })
	conditions := slices.Clone(p.Conditions)
	for _, a := range p.Attacks {
		conditions = append(conditions, a.Condition())
	}
	conditions, errs[1] = keep(conditions, f.Conditions, "--conditions", Matches, func(c config.Condition) []string { return []string{string(c)} })
	p.Attacks = slices.DeleteFunc(slices.Clone(p.Attacks), func(a config.Attack) bool { return !slices.Contains(conditions, a.Condition()) })
	p.Conditions = slices.DeleteFunc(conditions, config.Condition.IsInteraction)
	var named []string
	named, errs[2] = keep(p.CaseIDs, f.Cases, "--cases", Matches, func(id string) []string { return []string{id} })
	p.CaseIDs, errs[3] = keep(named, f.Tags, "--tags", matchesTag, func(id string) []string { return s.cases[id].Tags })
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	return New(p, s.Pool, s.Cases), nil
}

func keep[T any](items []T, patterns []string, flag string, match func(pattern, label string) bool, labels func(T) []string) ([]T, error) {
	if len(patterns) == 0 {
		return items, nil
	}
	used, known := map[string]bool{}, map[string]bool{}
	var choices []string
	kept := slices.DeleteFunc(slices.Clone(items), func(item T) (drop bool) {
		drop = true
		for _, label := range labels(item) {
			if !known[label] {
				known[label], choices = true, append(choices, label)
			}
			for _, pattern := range patterns {
				if match(pattern, label) {
					used[pattern], drop = true, false
				}
			}
		}
		return drop
	})
	for _, pattern := range patterns {
		if !used[pattern] {
			return nil, fault.Input(flag, fmt.Sprintf("nothing in the plan matches %q", pattern), fault.Suggest(pattern, choices))
		}
	}
	return kept, nil
}

func matchesTag(pattern, tag string) bool { return Matches(suite.FoldTag(pattern), suite.FoldTag(tag)) }

// Matches tests a label against a pattern of a filter. It lets * cross the / of a name such as Qwen/Qwen3-8B.
func Matches(pattern, label string) bool {
	matched, _ := path.Match(strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(label, "/", "\x00"))
	return matched || pattern == label
}
