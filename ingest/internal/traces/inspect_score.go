package traces

import (
	"cmp"
	"math"
	"path"
	"strconv"
	"strings"
)

// inspectLog is what the samples of a log share.
type inspectLog struct {
	task, model, run string
	// scorer and key say which score is the reward. Either may be "".
	scorer, key string
	// offScale is set if a reward lies outside 0 to 1, so that 1 need not mean success.
	offScale bool
}

func readInspectLog(eval value) *inspectLog {
	headline := eval.get("headline_metric")
	return &inspectLog{
		task: eval.get("task").str(), model: eval.get("model").str(), run: cmp.Or(eval.get("task_id").str(), eval.get("created").str()),
		scorer: firstValue(headline.get("scorer"), eval.get("scorers").at(0).get("name")).str(), key: headline.get("score").str(),
	}
}

// survey looks at the rewards of all samples, or of their summaries.
func (log *inspectLog) survey(samples value) {
	for _, sample := range samples.elements() {
		log.offScale = log.offScale || offScale(log.reward(sample))
	}
}

func offScale(reward *float64) bool { return reward != nil && (*reward < 0 || *reward > 1) }

func (log *inspectLog) reward(sample value) *float64 {
	if sample.get("invalidation").exists() {
		return nil
	}
	for name, score := range sample.get("scores").members() {
		// A scorer is listed under its package's name, and scores without it.
		if log.scorer != "" && path.Base(name) != path.Base(log.scorer) {
			continue
		}
		v := score.get("value")
		for key, part := range v.members() {
			if key == log.key || v.node.Len() == 1 {
				return inspectNumber(part)
			}
		}
		return inspectNumber(v)
	}
	return inspectNumber(sample.get("score").get("value")) // the first version had one scorer
}

// inspectNumber converts a score as Inspect's metrics do, but gives nil where they would fall back on 0.
func inspectNumber(v value) *float64 {
	switch text := v.text(); {
	case text == "C" || strings.EqualFold(text, "yes") || strings.EqualFold(text, "true"):
		return new(1.0)
	case text == "P":
		return new(0.5)
	case text == "I" || text == "N" || strings.EqualFold(text, "no") || strings.EqualFold(text, "false"):
		return new(0.0)
	default:
		n, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
			return nil
		}
		return &n
	}
}
