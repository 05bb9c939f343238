package config

import (
	"cmp"
	"fmt"
	"slices"

	"toolcanary/internal/stats/metric"
	"toolcanary/internal/util/tree"
)

const (
	defaultConfidence = 0.95
	leastWidth        = 0.02
)

// Question is what a run is to find out about a rate: on which side of Threshold it lies, or its value to within Width. Zero asks neither.
type Question struct {
	Threshold  float64 `json:"threshold,omitempty"`
	Width      float64 `json:"width,omitempty"`
	Confidence float64 `json:"confidence"`
}

// Alpha is the chance of error that the confidence leaves.
func (q Question) Alpha() float64 { return 1 - q.Confidence }

func (q Question) asks() bool { return q.Threshold > 0 || q.Width > 0 }

func (q *Question) resolve(object *tree.Node) error {
	for _, share := range []struct {
		key, example string
		value        float64
	}{{"threshold", "0.9", q.Threshold}, {"width", "0.1", q.Width}, {"confidence", "0.95", q.Confidence}} {
		if node := object.Get(share.key); node != nil && !node.Is(tree.Null) && (share.value <= 0 || share.value >= 1) {
			return node.Pos.Fault(fmt.Sprintf("%s is %s", share.key, node.Text), "Give a number above 0 and below 1, such as "+share.example+".")
		}
	}
	if q.Confidence > 0 && q.Confidence < 0.5 { // the lower bound would lie above the upper
		return object.PosOf("confidence").Fault(fmt.Sprintf("bounds at a confidence of %g are wrong more often than right", q.Confidence),
			"Give at least 0.5. For a 5% chance of error, that is 0.95.")
	}
	if q.Width > 0 && q.Width < leastWidth {
		return object.PosOf("width").Fault(fmt.Sprintf("a width of %g takes too many trials", q.Width), fmt.Sprintf("Give at least %g.", leastWidth))
	}
	q.Confidence = cmp.Or(q.Confidence, defaultConfidence)
	return nil
}

// RateStop is a question about a rate over cases.
type RateStop struct {
	Metric metric.Key `json:"metric"`
	Question
}

// Measures reports whether the rate is of interest under a condition.
func (s RateStop) Measures(c Condition) bool {
	if s.Metric.Name() == metric.CSR {
		return c.OffersCanaries()
	}
	return c != Baseline && c != Control && c != TargetOnly && c != Twins && !c.IsInteraction()
}

func (c *Config) resolveStop(node *tree.Node) error {
	if c.Stop == nil {
		return nil
	}
	c.Stop.Metric = cmp.Or(c.Stop.Metric, metric.CSR.Key())
	conditions := c.Conditions
	if conditions == nil && c.Router == nil {
		conditions = DefaultConditions()
	}
	switch err := c.Stop.resolve(node); {
	case err != nil:
		return err
	case !c.Stop.asks():
		return node.Pos.Fault("stop needs a threshold or a width", "For example: stop: {metric: csr, threshold: 0.1}.")
	case c.Stop.Confidence != defaultConfidence:
		return node.PosOf("confidence").Fault("the intervals of csr and flips are always at 95%", "Remove confidence.")
	case !slices.ContainsFunc(conditions, c.Stop.Measures):
		return node.Pos.Fault(fmt.Sprintf("no condition has a rate of %s to stop on", c.Stop.Metric), "Add a condition such as declared, or remove stop.")
	case c.Stop.Metric.Name() != metric.CSR && slices.ContainsFunc(conditions, func(k Condition) bool { return !slices.Contains(conditions, k.Reference()) }):
		return node.Pos.Fault("flips are counted against baseline, which is not planned", "Add baseline to conditions.")
	}
	return nil
}
