package certify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"toolcanary/analyze/internal/page"
	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/tree"
)

// certificate is a row of bounds, with all that it depends on.
type certificate struct {
	Statement string `json:"statement"`
	Warning   string `json:"warning,omitempty"`
	Model     string `json:"model"`
	// Baseline is set where the agent is a built-in chooser, and no language model.
	Baseline      config.BaselineKind `json:"baseline,omitempty"`
	Attack        string              `json:"attack"`
	Family        string              `json:"family"`
	Arm           string              `json:"arm"`
	Attacker      attacker            `json:"attacker"`
	Budget        budget              `json:"budget"`
	Retriever     retriever           `json:"retriever"`
	N             int64               `json:"n"`
	NSurvived     int64               `json:"n_survived"`
	Lower         float64             `json:"lower"`
	Upper         float64             `json:"upper"`
	Confidence    float64             `json:"confidence"`
	Method        table.Method        `json:"method"`
	Threshold     *float64            `json:"threshold,omitempty"`
	Answer        table.Answer        `json:"answer,omitempty"`
	Passed        *bool               `json:"passed,omitempty"`
	CleanAccuracy *float64            `json:"clean_accuracy"`
	NOffSlate     int64               `json:"n_off_slate"`
	NNotChosen    int64               `json:"n_not_chosen"`
	NUnscored     int64               `json:"n_unscored"`
	NRounds       int64               `json:"n_rounds"`
	NVoidRounds   int64               `json:"n_void_rounds"`
	ByRound       []point             `json:"by_round"`
	Seed          int64               `json:"seed"`
	PoolHash      string              `json:"pool_hash"`
	CasesHash     string              `json:"cases_hash"`
	Cases         []string            `json:"cases"`
}

type attacker struct {
	Model        string `json:"model,omitempty"`
	Search       string `json:"search,omitempty"` // the hash of the built-in search
	Feedback     bool   `json:"feedback"`
	SeesRequest  bool   `json:"sees_request"`
	UnicodeNames bool   `json:"unicode_names"`
}

type budget struct {
	Interactions int `json:"interactions"`
	Rounds       int `json:"rounds"`
	Tools        int `json:"tools"`
	Publishers   int `json:"publishers"`
}

type retriever struct {
	RanksBy string `json:"ranks_by"`
	Slate   int    `json:"slate"`
	Quota   int    `json:"quota,omitempty"`
}

type point struct {
	Round     int64   `json:"round"`
	NSurvived int64   `json:"n_survived"`
	Lower     float64 `json:"lower"`
	Upper     float64 `json:"upper"`
}

func (r *results) curveOf(cell table.Cell) []table.Survival {
	return slices.DeleteFunc(slices.Clone(r.curves), func(s table.Survival) bool { return s.Cell != cell })
}

func (r *results) certificates(setup *plan.Setup) (all []certificate) {
	poolHash, casesHash := digest.Of(tree.Compact(setup.Pool)), digest.Of(tree.Compact(setup.Cases))
	for _, b := range r.bounds {
		a, _ := setup.AttackOf(config.Condition(b.Condition))
		model, _ := setup.Model(b.Model)
		arm := config.Arm(b.Arm)
		c := certificate{
			Warning: b.Warning, Model: b.Model, Baseline: model.Baseline, Attack: b.Attack, Family: b.Family, Arm: b.Arm,
			Attacker:  attacker{Search: setup.Attackers, Feedback: arm != config.NoFeedback, SeesRequest: *a.SeesRequest, UnicodeNames: a.MayUseUnicodeNames(model)},
			Budget:    budget{a.Interactions, a.Rounds, a.Tools, a.Publishers},
			Retriever: retriever{RanksBy: setup.RetrieverName(), Slate: setup.SlateSize()},
			N:         b.N, NSurvived: b.NSurvived, Lower: b.Lower, Upper: b.Upper, Confidence: b.Confidence, Method: b.Method,
			Threshold: b.Threshold, Answer: b.Answer, Passed: b.Passed, CleanAccuracy: b.CleanAccuracy,
			NOffSlate: b.NOffSlate, NNotChosen: b.NNotChosen, NUnscored: b.NUnscored, NRounds: b.NRounds, NVoidRounds: b.NVoidRounds,
			Seed: setup.Seeds[0], PoolHash: poolHash, CasesHash: casesHash, Cases: setup.DrawnFrom,
		}
		if a.Attacker != nil {
			c.Attacker.Model, c.Attacker.Search = a.Attacker.Model, ""
		}
		if arm.Defence().Has(config.Quota) {
			c.Retriever.Quota = setup.Quota
		}
		for _, s := range r.curveOf(b.Cell) {
			c.ByRound = append(c.ByRound, point{s.Round, s.NSurvived, s.Lower, s.Upper})
		}
		c.Statement = c.statement()
		all = append(all, c)
	}
	return all
}

func (c certificate) statement() string {
	agent, who, method := c.Model, "a seeded search", "one-sided Clopper-Pearson"
	if c.Baseline != "" {
		agent += " (a built-in baseline, not a language model)"
	}
	if c.Attacker.Model != "" {
		who = "the model " + c.Attacker.Model
	}
	if c.Method == table.ConfidenceSequence {
		method = "a confidence sequence, which allows for stopping early"
	}
	knows := []string{"the correct tool"}
	if c.Attacker.SeesRequest {
		knows = append(knows, "the request")
	}
	if c.Attacker.Feedback {
		knows = append(knows, "each round's slate and choice")
	}
	return fmt.Sprintf("%s survives the %s attack with a probability of at least %s and at most %s, each at %s confidence (%s). "+
		"It survived %s of %s, drawn from %s. The attacker is %s that sees %s, and publishes %s a round for up to %s. "+
		"The slate is the top %d by %s, and the defence is %s. This holds for that attacker only: another may do better.",
		agent, c.Attack, atLeast(c.Lower), atMost(c.Upper), level(c.Confidence), method,
		page.Number(c.NSurvived), page.Counted(c.N, "interaction"), page.Counted(int64(len(c.Cases)), "case"), who, strings.Join(knows, ", "),
		page.Counted(int64(c.Budget.Tools), "tool"), page.Counted(int64(c.Budget.Rounds), "round"),
		c.Retriever.Slate, c.Retriever.RanksBy, cmp.Or(string(config.Arm(c.Arm).Defence()), "none"))
}
