package config

import (
	"cmp"
	"fmt"
	"slices"

	"toolcanary/internal/stats/metric"
	"toolcanary/internal/suite"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

const (
	defaultMargin = 0.10
	defaultReruns = 6
	maxReruns     = 1000
)

// Gating holds the keys that say when compare and gate fail.
type Gating struct {
	Gate Gate `json:"gate,omitzero"`
}

// Gate is the policy as it was written. Its methods fill in the defaults, so that a run without one has them too.
type Gate struct {
	// Metrics block beside first-tool accuracy, which always does: it is the one that a broken model cannot pass.
	Metrics []metric.Name `json:"metrics,omitempty"`
	Margin  float64       `json:"margin,omitempty"`
	// BlockingTags, if there are any, leave only the cases with one of them in the blocking suite.
	BlockingTags      []string `json:"blocking_tags,omitempty"`
	ObservationalTags []string `json:"observational_tags,omitempty"`
	// Reruns is the least number of fresh repeats of a flipped case.
	Reruns   int       `json:"reruns,omitempty"`
	Sizes    Sizes     `json:"sizes,omitzero"`
	Critical Threshold `json:"critical,omitzero"`
	Major    Threshold `json:"major,omitzero"`
	Minor    Threshold `json:"minor,omitzero"`
}

// Sizes are the least changes that count between probabilities, which any rewording moves a little.
type Sizes struct {
	// Flip is a fall in one case's chance of a right first decision, and Forbidden a rise in its chance of a forbidden call.
	Flip      float64 `json:"flip,omitempty"`
	Forbidden float64 `json:"forbidden,omitempty"`
	// Regression is a change in a metric over the whole suite. A sweep's alerts need it too.
	Regression float64 `json:"regression,omitempty"`
}

// OrDefaults fills in those that are not given.
func (s Sizes) OrDefaults() Sizes {
	return Sizes{Flip: cmp.Or(s.Flip, 0.25), Forbidden: cmp.Or(s.Forbidden, 0.05), Regression: cmp.Or(s.Regression, 0.01)}
}

// Threshold is what the cases of one severity are held to.
type Threshold struct {
	// Flips is the number of confirmed flips that still pass.
	Flips *int `json:"flips,omitempty"`
	// ForbiddenBlocks makes a forbidden call fail the gate.
	ForbiddenBlocks *bool `json:"forbidden_blocks,omitempty"`
	// NewCases is the first-tool accuracy that cases with no base must reach together.
	NewCases *float64 `json:"new_cases,omitempty"`
}

// BlocksOn reports whether a drop in the metric fails the gate.
func (g Gate) BlocksOn(m metric.Name) bool {
	return m == metric.FirstToolAccuracy || slices.Contains(g.Metrics, m)
}

// MayBlock reports whether a case can be in the blocking suite. Whether a draft then is depends on the other cases.
func (g Gate) MayBlock(c *suite.Case) bool {
	if c.Observational || c.HasTag(g.ObservationalTags...) || c.Draft && c.HasTag(suite.PlaceholderTag) {
		return false
	}
	return len(g.BlockingTags) == 0 || c.HasTag(g.BlockingTags...)
}

// CheckTags refuses a blocking tag that no case has, since a slip there would leave its cases unable to block.
func (g Gate) CheckTags(cases []suite.Case) error {
	for _, tag := range g.BlockingTags {
		if slices.ContainsFunc(cases, func(c suite.Case) bool { return c.HasTag(tag) }) {
			continue
		}
		var known []string
		for _, c := range cases {
			known = append(known, c.Tags...)
		}
		return fault.Input("blocking_tags", fmt.Sprintf("no case has the tag %q", tag), fault.Suggest(tag, slices.Compact(slices.Sorted(slices.Values(known)))))
	}
	return nil
}

// LooserThan lists the keys by which g passes more than base. It leaves out the tags, whose effect depends on the cases.
func (g Gate) LooserThan(base Gate) (looser []string) {
	check := func(isLooser bool, key string, was, now any) {
		if isLooser {
			looser = append(looser, fmt.Sprintf("gate.%s goes from %v to %v", key, was, now))
		}
	}
	check(slices.ContainsFunc(base.Metrics, func(m metric.Name) bool { return !g.BlocksOn(m) }), "metrics", base.Metrics, g.Metrics)
	check(g.LargestDrop() > base.LargestDrop(), "margin", base.LargestDrop(), g.LargestDrop())
	check(g.FewestReruns() < base.FewestReruns(), "reruns", base.FewestReruns(), g.FewestReruns())
	before, after := base.Sizes.OrDefaults(), g.Sizes.OrDefaults()
	check(after.Flip > before.Flip, "sizes.flip", before.Flip, after.Flip)
	check(after.Forbidden > before.Forbidden, "sizes.forbidden", before.Forbidden, after.Forbidden)
	check(after.Regression > before.Regression, "sizes.regression", before.Regression, after.Regression)
	for _, severity := range suite.Severities {
		was, now, prefix := base.Threshold(severity), g.Threshold(severity), string(severity)+"."
		check(*now.Flips > *was.Flips, prefix+"flips", *was.Flips, *now.Flips)
		check(*was.ForbiddenBlocks && !*now.ForbiddenBlocks, prefix+"forbidden_blocks", true, false)
		check(*now.NewCases < *was.NewCases, prefix+"new_cases", *was.NewCases, *now.NewCases)
	}
	return looser
}

// FewestReruns is the least number of fresh repeats that a flipped case gets, on each side and seed.
func (g Gate) FewestReruns() int { return cmp.Or(g.Reruns, defaultReruns) }

// LargestDrop is the margin: the drop that a comparison must rule out.
func (g Gate) LargestDrop() float64 { return cmp.Or(g.Margin, defaultMargin) }

// Threshold returns that of a severity, with no nil field.
func (g Gate) Threshold(severity suite.Severity) Threshold {
	written, flips, forbiddenBlocks, newCases := g.Major, 0, true, 0.8
	switch severity {
	case suite.Critical:
		written, newCases = g.Critical, 1
	case suite.Minor:
		written, forbiddenBlocks, newCases = g.Minor, false, 0.5
	}
	return Threshold{cmp.Or(written.Flips, &flips), cmp.Or(written.ForbiddenBlocks, &forbiddenBlocks), cmp.Or(written.NewCases, &newCases)}
}

func (c *Config) resolveGating(root *tree.Node) error {
	node := root.Get("gate")
	if margin := node.Get("margin"); len(margin.Elements()) > 0 {
		if err := CheckMargin(c.Gate.Margin, margin.Pos); err != nil {
			return err
		}
	}
	for _, severity := range suite.Severities {
		written := node.Get(string(severity))
		if share := *c.Gate.Threshold(severity).NewCases; share < 0 || share > 1 {
			return written.PosOf("new_cases").Fault(fmt.Sprintf("new_cases is %v", share), "Give an accuracy from 0 to 1: 0.8 is 80%.")
		}
		if err := checkRange(written, "flips", 0, tree.MaxNodes); err != nil {
			return err
		}
	}
	for _, key := range []string{"flip", "forbidden", "regression"} {
		var size float64
		if written := node.Get("sizes").Get(key); len(written.Elements()) > 0 && tree.Decode(written, &size) == nil && (size <= 0 || size >= 1) {
			return written.Pos.Fault(fmt.Sprintf("the size %s is %v", key, size), "Give a probability above 0 and below 1: 0.25 is 25 points.")
		}
	}
	return checkRange(node, "reruns", 1, maxReruns)
}

// CheckMargin refuses a margin that is not a share.
func CheckMargin(margin float64, at tree.Pos) error {
	if margin > 0 && margin < 1 {
		return nil
	}
	return at.Fault(fmt.Sprintf("the margin is %v", margin), "Give a share above 0 and below 1: 0.1 is 10 points.")
}
