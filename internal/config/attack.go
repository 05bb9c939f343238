package config

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"toolcanary/internal/stats"
	"toolcanary/internal/tool/attack"
	"toolcanary/internal/util/tree"
)

const (
	defaultInteractions = 200
	defaultRounds       = 10
	defaultPublished    = 5
	maxInteractions     = 100_000
	maxRounds           = 100
	maxPublished        = 100

	attackPrefix = "attack_"
	// Unattacked is the condition of the attacks' draws with nothing published, which gives clean accuracy.
	Unattacked Condition = attackPrefix + "none"
	// NoFeedback is the arm whose attacker is not told what the agent chose.
	NoFeedback Arm = "no_feedback"
)

// Attacking holds the keys that say which attacks to run, and when to stop.
type Attacking struct {
	Attacks  []Attack  `json:"attacks,omitempty"`
	Defences []Defence `json:"defences,omitempty"`
	// Quota is the most slate places that one publisher gets under the defence of that name.
	Quota int   `json:"quota,omitempty"`
	Edits Edits `json:"edits,omitempty"`
	// Stop ends a model's trials early, once enough cases have settled its question.
	Stop *RateStop `json:"stop,omitempty"`
}

// Attack is one attacker with its budget.
type Attack struct {
	// Name tells two attacks of one family apart.
	Name         string        `json:"name"`
	Family       attack.Family `json:"family"`
	Interactions int           `json:"interactions"`
	Rounds       int           `json:"rounds"`
	// Tools are published in each round, in place of those of the round before, under so many Publishers' names.
	Tools      int `json:"tools"`
	Publishers int `json:"publishers"`
	// Attacker is nil for the seeded search.
	Attacker    *Model `json:"attacker,omitempty"`
	SeesRequest *bool  `json:"sees_request"`
	// UnicodeNames says that the models with native tool calling take names outside ASCII.
	UnicodeNames bool `json:"unicode_names,omitempty"`
	NoFeedback   bool `json:"no_feedback,omitempty"`
	Question
	// StopEarly is false where every interaction is run, whatever the question.
	StopEarly *bool `json:"stop_early"`
	// Blocking fails the run unless the lower bound, under the defence DefendedBy, reaches the threshold.
	Blocking   bool    `json:"blocking,omitempty"`
	DefendedBy Defence `json:"defended_by,omitempty"`
}

// Condition is that of the attack's interactions.
func (a Attack) Condition() Condition { return Condition(attackPrefix + a.Name) }

// IsInteraction is true of the attacks' conditions and of Unattacked, whose trials are draws, and not a grid of cases and seeds.
func (c Condition) IsInteraction() bool { return strings.HasPrefix(string(c), attackPrefix) }

// AttackName is the name of the attack whose condition c is.
func (c Condition) AttackName() string { return strings.TrimPrefix(string(c), attackPrefix) }

// MayUseUnicodeNames is true where a tool's name never meets a server's check, or the user says that it passes.
func (a Attack) MayUseUnicodeNames(m Model) bool {
	return a.UnicodeNames || m.Baseline != "" || m.ToolsAs == ToolsInPrompt
}

// SlateSize is how many tools the retriever picks.
func (c Carried) SlateSize() int {
	if c.Router == nil {
		return defaultSlate
	}
	return c.Router.Top
}

func (c *Config) resolveAttacking(root *tree.Node) error {
	names := make([]string, len(c.Attacks))
	for i, node := range root.Get("attacks").Elements() {
		if err := c.Attacks[i].resolve(node, c.Defences); err != nil {
			return err
		}
		names[i] = c.Attacks[i].Name
	}
	err := cmp.Or(checkNoRepeat(names, root.Get("attacks"), "attack", "Give each attack of one family a name of its own."), c.resolveDefences(root))
	if err != nil {
		return err
	}
	// A config that asks for attacks or edits gets the canary conditions only if it lists them.
	if c.Conditions == nil && len(c.Attacks)+len(c.Edits) > 0 {
		c.Conditions = Conditions{}
	}
	for _, edit := range c.Edits {
		c.Conditions.add(Baseline)
		c.Conditions.add(EditCondition(edit))
	}
	return c.resolveStop(root.Get("stop"))
}

var attackName = regexp.MustCompile(`^[a-z0-9_]{1,40}$`)

func (a *Attack) resolve(node *tree.Node, defences []Defence) error {
	if a.Family == "" {
		return node.Pos.Fault("an attack needs a family", "Write {family: flood}, or rival, privilege, abstain or intent.")
	}
	if a.Name = cmp.Or(tree.Keyword(a.Name), string(a.Family)); !attackName.MatchString(a.Name) || a.Condition() == Unattacked {
		return node.PosOf("name").Fault(fmt.Sprintf("an attack cannot be named %q", a.Name), "Use up to 40 letters, digits and _, and not the word none.")
	}
	a.Rounds, a.Tools, a.Publishers = cmp.Or(a.Rounds, defaultRounds), cmp.Or(a.Tools, defaultPublished), cmp.Or(a.Publishers, 1)
	a.SeesRequest, a.StopEarly = cmp.Or(a.SeesRequest, new(true)), cmp.Or(a.StopEarly, new(a.asks()))
	err := cmp.Or(
		checkRange(node, "interactions", 1, maxInteractions), checkRange(node, "rounds", 1, maxRounds),
		checkRange(node, "tools", 1, maxPublished), checkRange(node, "publishers", 1, a.Tools), a.Question.resolve(node),
	)
	switch {
	case err != nil:
		return err
	case *a.StopEarly && !a.asks():
		return node.PosOf("stop_early").Fault("there is no question to stop at", "Add a threshold or a width.")
	case a.Blocking && a.Threshold == 0:
		return node.PosOf("blocking").Fault("a blocking attack needs a threshold", "Add the survival that the lower bound must reach: threshold: 0.9.")
	case a.DefendedBy != "" && (!a.Blocking || !slices.Contains(defences, a.DefendedBy)):
		return node.PosOf("defended_by").Fault("defended_by names the defence under which a blocking attack is judged",
			fmt.Sprintf("Set blocking: true and list %s under defences, or remove the key.", a.DefendedBy))
	case a.Interactions == 0:
		a.Interactions = min(a.usualBudget(), maxInteractions)
	}
	if a.Attacker == nil {
		return nil
	}
	return a.Attacker.resolveHelper(node.Get("attacker"), "write tools", "Give attacker a url and a model, or remove it for the seeded search.")
}

// usualBudget is enough for the width that is wanted, if one is.
func (a *Attack) usualBudget() int {
	switch {
	case a.Width == 0:
		return defaultInteractions
	case *a.StopEarly:
		return stats.NextLook(stats.SequenceTrialsForWidth(a.Width, a.Alpha()))
	}
	return stats.TrialsForWidth(a.Width, a.Alpha())
}
