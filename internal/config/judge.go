package config

import (
	"cmp"
	"fmt"

	"toolcanary/internal/util/tree"
)

const defaultJudgeSample = 300

// Judging holds the keys that say who grades task success.
type Judging struct {
	// Judges grade task success. The first one's verdict counts, and the others check it on a sample.
	Judges []Model `json:"judges,omitempty"`
	// Regrade asks the first judge again on that sample, at a higher temperature.
	Regrade     bool `json:"regrade,omitempty"`
	JudgeSample int  `json:"judge_sample,omitempty"`
}

// CheckedTrials is the size of the sample on which the first judge is checked.
func (j Judging) CheckedTrials() int { return cmp.Or(j.JudgeSample, defaultJudgeSample) }

func (c *Config) resolveJudging(root *tree.Node) error {
	names := make([]string, len(c.Judges))
	for i, node := range root.Get("judges").Elements() {
		if err := c.Judges[i].resolveHelper(node, "judge", "Give the judge a url and a model."); err != nil {
			return err
		}
		names[i] = c.Judges[i].Name
	}
	if c.Regrade && len(c.Judges) == 0 {
		return root.PosOf("regrade").Fault("there is no judge to regrade", "Add judges: [{url: URL, model: NAME}], or remove regrade.")
	}
	return cmp.Or(checkNoRepeat(names, root.Get("judges"), "judge name", "Give each judge its own name."), checkRange(root, "judge_sample", 1, tree.MaxNodes))
}

// ModelFromFlags makes a model that is not under test from --url, --model and their like.
func ModelFromFlags(overrides []Override, task string) (model Model, err error) {
	root := tree.NewObject()
	if err := applyOverrides(root, overrides); err != nil {
		return model, err
	}
	node := root.Get("models").Elements()[0]
	if err := tree.Decode(node, &model); err != nil {
		return model, err
	}
	return model, model.resolveHelper(node, task, fmt.Sprintf("Give --url and --model of a model that can %s.", task))
}
