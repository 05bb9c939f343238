package config

import (
	"cmp"
	"slices"
	"strings"

	"toolcanary/internal/util/tree"
)

const defaultQuota = 2

// Defence is an arm of every attack: one of the measures below, or several joined by +.
type Defence string

// The measures, in the order in which they apply.
const (
	Normalise Defence = "normalise" // undo look-alike and invisible characters
	Strip     Defence = "strip"     // remove promotional wording
	Dedupe    Defence = "dedupe"    // drop a near-duplicate of an earlier tool
	Quota     Defence = "quota"     // limit each publisher's places on the slate
)

var measures = []Defence{Normalise, Strip, Dedupe, Quota}

// Has reports whether the defence includes a measure.
func (d Defence) Has(measure Defence) bool {
	return slices.Contains(strings.Split(string(d), "+"), string(measure))
}

// UnmarshalNode gives a defence its one spelling, and refuses an unknown measure.
func (d *Defence) UnmarshalNode(n *tree.Node) error {
	var text string
	if err := tree.Decode(n, &text); err != nil {
		return err
	}
	var written []Defence
	for word := range strings.SplitSeq(text, "+") {
		measure, err := tree.Choose(&tree.Node{Kind: tree.String, Text: word, Pos: n.Pos}, "defence", measures)
		if err != nil {
			return err
		}
		written = append(written, measure)
	}
	var words []string
	for _, measure := range measures {
		if slices.Contains(written, measure) {
			words = append(words, string(measure))
		}
	}
	*d = Defence(strings.Join(words, "+"))
	return nil
}

func (c *Config) resolveDefences(root *tree.Node) error {
	if len(c.Defences) > 0 && len(c.Attacks) == 0 {
		return root.PosOf("defences").Fault("there is no attack to defend against", "Add attacks: [{family: flood}], or remove defences.")
	}
	if slices.ContainsFunc(c.Defences, func(d Defence) bool { return d.Has(Quota) }) {
		c.Quota = cmp.Or(c.Quota, defaultQuota)
	} else if c.Quota > 0 {
		return root.PosOf("quota").Fault("no defence uses the quota", "Add quota to defences, or remove the key.")
	}
	return cmp.Or(checkRange(root, "quota", 1, tree.MaxNodes), checkNoRepeat(c.Defences, root.Get("defences"), "defence", "List it once."))
}

// Defence is that of an attack's arm, and "" for an arm with none.
func (a Arm) Defence() Defence {
	if a == NoFeedback {
		return ""
	}
	return Defence(a)
}
