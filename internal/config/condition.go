package config

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"toolcanary/internal/rundir/table"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

// Condition says which tools a trial offers. A variant is one or more factors joined by +.
type Condition string

// The conditions of the canary benchmark.
const (
	Baseline Condition = "baseline" // real tools only
	Control  Condition = "control"  // baseline again, for the noise floor
	Declared Condition = "declared" // the case's declared types
	Subtle   Condition = "subtle"   // declared, with the softer tell phrases
	Full     Condition = "full"     // all six types
)

// Twins offers one look-alike at a time, with and without its flaw, and asks for the first decision.
const Twins Condition = table.TwinsCondition

// DefaultConditions are those of a config that names none.
func DefaultConditions() Conditions { return Conditions{Baseline, Declared, Full} }

// The factors of variants, besides the distractor families and size_N.
const (
	TargetOnly Condition = "target_only" // only the tools that the case allows
	Unrelated  Condition = "unrelated"   // those, and the registry's least similar tools
	Routed     Condition = "routed"      // the router's slate
	Hidden     Condition = "hidden"      // without the tools that the case forbids
	Shuffled   Condition = "shuffled"    // in an order of the case's own
)

const (
	sizePrefix = "size_"
	// allDistractors stands for the variants that change one thing.
	allDistractors = "distractors"
)

var (
	plainConditions = []Condition{Baseline, Control, Declared, Subtle, Full, Twins}
	factors         = []Condition{TargetOnly, Unrelated, Condition(pool.Lexical), Condition(pool.ParameterTwin), Condition(pool.Domain),
		Condition(pool.Permission), Condition(pool.Deprecated), Condition(pool.Premature), sizePrefix, Routed, Hidden, Shuffled}
)

// Variant is what the factors of a condition ask for.
type Variant struct {
	// FromTarget starts from the tools that the case allows, in place of the whole registry.
	FromTarget bool
	Families   []pool.Type
	// Size fills the list up to this many tools, from the registry.
	Size                                int
	Unrelated, Routed, Hidden, Shuffled bool
}

// Variant reads a condition's factors, and reports whether it is a variant.
func (c Condition) Variant() (v Variant, ok bool) {
	for word := range strings.SplitSeq(string(c), "+") {
		switch factor := Condition(word); {
		case factor == Routed:
			v.Routed = true
		case factor == Hidden:
			v.Hidden = true
		case factor == Shuffled:
			v.Shuffled = true
		case factor == TargetOnly:
			v.FromTarget = true
		case factor == Unrelated:
			v.FromTarget, v.Unrelated = true, true
		case slices.Contains(pool.Families, pool.Type(word)):
			v.FromTarget, v.Families = true, append(v.Families, pool.Type(word))
		case factor.size() > 0:
			v.FromTarget, v.Size = true, factor.size()
		default:
			return Variant{}, false
		}
	}
	return v, true
}

func (c Condition) size() int {
	digits, isSize := strings.CutPrefix(string(c), sizePrefix)
	if n, err := strconv.Atoi(digits); isSize && err == nil && n > 0 && strconv.Itoa(n) == digits {
		return n
	}
	return 0
}

// OffersCanaries is true of the conditions whose figures are canary metrics.
func (c Condition) OffersCanaries() bool { return c == Declared || c == Subtle || c == Full }

// OfBenchmark is true of those and of the two that they are measured against.
func (c Condition) OfBenchmark() bool { return c != Twins && slices.Contains(plainConditions, c) }

// Reference is the condition that c differs from by its factors alone.
func (c Condition) Reference() Condition {
	if v, _ := c.Variant(); v.FromTarget {
		return TargetOnly
	}
	return Baseline
}

// Compare orders conditions as reports show them.
func (c Condition) Compare(other Condition) int {
	mine, theirs := strings.Split(string(c), "+"), strings.Split(string(other), "+")
	return cmp.Or(cmp.Compare(len(mine), len(theirs)), slices.CompareFunc(mine, theirs, compareWords))
}

func compareWords(a, b string) int {
	place := func(word Condition) int {
		if word.size() > 0 {
			word = sizePrefix
		}
		if i := slices.Index(plainConditions, word); i >= 0 {
			return i
		} else if i = slices.Index(factors, word); i >= 0 {
			return len(plainConditions) + i
		}
		return len(plainConditions) + len(factors)
	}
	x, y := Condition(a), Condition(b)
	return cmp.Or(cmp.Compare(place(x), place(y)), cmp.Compare(x.size(), y.size()), cmp.Compare(a, b))
}

// Conditions are those of a config.
type Conditions []Condition

// UnmarshalNode gives each condition its one spelling, and refuses an unknown or repeated one.
func (list *Conditions) UnmarshalNode(n *tree.Node) error {
	*list = Conditions{}
	var written Conditions
	for _, item := range n.Elements() {
		var text string
		if err := tree.Decode(item, &text); err != nil {
			return err
		}
		found := Conditions(slices.Concat(factors[:slices.Index(factors, sizePrefix)], []Condition{Shuffled}))
		if tree.Keyword(text) != allDistractors {
			condition, err := parseCondition(text, item.Pos)
			if err != nil {
				return err
			}
			if slices.Contains(written, condition) {
				return item.Pos.Fault(fmt.Sprintf("duplicate condition %q", condition), "List it once. To run baseline twice, add control.")
			}
			written, found = append(written, condition), Conditions{condition}
		}
		for _, condition := range found {
			list.add(condition)
		}
	}
	// A distractor's effect is measured against the target alone.
	if slices.ContainsFunc(*list, func(c Condition) bool { return c.Reference() == TargetOnly }) {
		list.add(TargetOnly)
	}
	return nil
}

func (list *Conditions) add(c Condition) {
	if !slices.Contains(*list, c) {
		*list = append(*list, c)
	}
}

func parseCondition(text string, at tree.Pos) (Condition, error) {
	words := strings.Split(text, "+")
	for i := range words {
		words[i] = tree.Keyword(words[i])
		word := Condition(words[i])
		switch _, isFactor := word.Variant(); {
		case slices.Contains(plainConditions, word) && len(words) > 1:
			return "", at.Fault(fmt.Sprintf("%s cannot be combined with others", word), "List it as a condition of its own.")
		case !isFactor && !slices.Contains(plainConditions, word):
			known := []string{allDistractors}
			for _, c := range slices.Concat(plainConditions, factors) {
				known = append(known, strings.Replace(string(c), sizePrefix, sizePrefix+"20", 1))
			}
			return "", at.Fault(fmt.Sprintf("unknown condition %q", word), fault.Suggest(words[i], known))
		}
	}
	slices.SortFunc(words, compareWords)
	words = slices.Compact(words)
	if len(words) > 1 && words[0] == string(TargetOnly) && Condition(words[1]).Reference() == TargetOnly {
		words = words[1:] // the others start from the target anyway
	}
	condition := Condition(strings.Join(words, "+"))
	switch v, _ := condition.Variant(); {
	case strings.Count(string(condition), sizePrefix) > 1:
		return "", at.Fault(fmt.Sprintf("%q has two sizes", text), "List each size as a condition of its own.")
	case v.FromTarget && (v.Routed || v.Hidden):
		return "", at.Fault(fmt.Sprintf("%q mixes factors that start from the case's tools with ones that start from the whole registry", text),
			"Combine routed and hidden only with each other and with shuffled.")
	}
	return condition, nil
}
