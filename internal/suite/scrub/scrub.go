// Package scrub takes private values out of text.
//
// One finder knows credentials, by their form (forms.go) or by a label before them (labels.go).
// Mask replaces those alone, and is quick enough to run on every trace. A Scrubber also replaces
// personal data, with stand-ins that are the same in every run, and is used only when asked for.
// Both work by patterns, and so miss a value that nothing labels and that has no known form.
package scrub

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/tree"
)

// Scrubber gives one value one stand-in, and different values different ones. A stand-in comes from a hash of
// its value, so it is the same in every run. The zero value is ready, and not safe for concurrent use.
type Scrubber struct {
	// Identities adds card, bank and social security numbers, and the names, addresses and birth dates that a JSON key labels.
	// The config's scrub leaves it off, since what that makes of a case is in the fingerprints of stored runs.
	Identities bool

	standIns map[original]string
	taken    map[original]bool
}

type original struct{ kind, value string }

// Texts scrubs, in place, texts that belong together: those of a case, or of a trace. A value that one of them shows
// to be private goes from all, also where nothing marks it. Text that is JSON stays JSON.
func (s *Scrubber) Texts(texts ...*string) {
	s.together(func(change changer) {
		for _, text := range texts {
			*text = eachValue("", *text, change)
		}
	})
}

// changer returns what a text becomes. key is the name that the text is the value of, or "".
type changer func(key, text string) string

// together goes over some texts twice: to learn what is private, and to replace it.
func (s *Scrubber) together(visit func(changer)) {
	g := group{Scrubber: s, phones: map[string]bool{}, domains: map[string]bool{}}
	visit(g.learn)
	g.secrets, g.identities = longestFirst(g.secrets), longestFirst(g.identities)
	visit(g.replace)
}

// longestFirst is the order in which a value that holds another goes whole.
func longestFirst(values []string) []string {
	slices.SortFunc(values, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(values)
}

// group is what some texts have shown to be private.
type group struct {
	*Scrubber
	secrets, identities []string
	phones, domains     map[string]bool
}

func (g *group) learn(key, text string) string {
	g.learnSecrets(key, text)
	g.learnDomains(text)
	g.learnPhones(key, text)
	g.learnIdentities(key, text)
	return text
}

// swap replaces text[from:to].
type swap struct {
	from, to int
	standIn  string
}

func (g *group) replace(key, text string) string {
	var claimed []bool
	var swaps []swap
	// Where two overlap, as a password and a host do in a URL, the earlier kind wins.
	for _, s := range slices.Concat(g.secretsIn(text), g.emailsIn(text), g.identitiesIn(key, text), g.handlesIn(text), g.phonesIn(text)) {
		if claimed == nil {
			claimed = make([]bool, len(text))
		}
		if !slices.Contains(claimed[s.from:s.to], true) {
			swaps = append(swaps, s)
			for i := s.from; i < s.to; i++ {
				claimed[i] = true
			}
		}
	}
	slices.SortFunc(swaps, func(a, b swap) int { return a.from - b.from })
	var out strings.Builder
	done := 0
	for _, s := range swaps {
		out.WriteString(text[done:s.from] + s.standIn)
		done = s.to
	}
	return out.String() + text[done:]
}

// eachValue applies change to plain text, or to each key, string and number of JSON. It keeps the spelling of JSON that does not change.
func eachValue(key, text string, change changer) string {
	var root *tree.Node
	if start := strings.TrimSpace(text); start != "" && strings.ContainsRune(`{["`, rune(start[0])) {
		root = tree.Raw(text).Node()
	}
	if root == nil {
		return change(key, text)
	}
	changed := false
	set := func(old *string, next string) { changed, *old = changed || next != *old, next }
	var walk func(key string, n *tree.Node)
	walk = func(key string, n *tree.Node) {
		if n.Kind == tree.String || n.Kind == tree.Number {
			set(&n.Text, eachValue(key, n.Text, change))
		}
		for _, item := range n.Items {
			walk(key, item)
		}
		for i, field := range n.Fields {
			walk(field.Key, field.Value)
			set(&n.Fields[i].Key, change("", field.Key))
		}
	}
	if walk(key, root); !changed {
		return text
	}
	return string(root.Raw())
}

// dice gives the same numbers for the same seed.
type dice struct {
	seed  string
	rolls int
	// crowded is set once many stand-ins for a value were found taken.
	crowded bool
}

func (d *dice) below(n int) int {
	d.rolls++
	return int(digest.Number(d.seed, strconv.Itoa(d.rolls)) % uint64(n))
}

func (d *dice) from(alphabet string) byte { return alphabet[d.below(len(alphabet))] }

// standIn remembers what invent makes of a value, and asks again while that is taken or is the value itself.
func (s *Scrubber) standIn(kind, value string, invent func(*dice) string) string {
	const crowdedAfter, mostTries = 8, 64 // a very short value has few stand-ins, and may have to share one
	if known, ok := s.standIns[original{kind, value}]; ok {
		return known
	}
	if s.standIns == nil {
		s.standIns, s.taken = map[original]string{}, map[original]bool{}
	}
	d := &dice{seed: digest.Of(kind, value)}
	made := invent(d)
	for try := 1; try < mostTries && (made == value || s.taken[original{kind, made}]); try++ {
		d.crowded = try >= crowdedAfter
		made = invent(d)
	}
	s.standIns[original{kind, value}], s.taken[original{kind, made}] = made, true
	return made
}

const digits = "0123456789"

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// placesOf finds where value stands alone in text.
func placesOf(value, text string) (starts []int) {
	for from := 0; value != ""; {
		i := strings.Index(text[from:], value)
		if i < 0 {
			break
		}
		start := from + i
		if from = start + len(value); standsAlone(text, start, from) {
			starts = append(starts, start)
		}
	}
	return starts
}

// standsAlone is false for a part of a longer word or number.
func standsAlone(text string, from, to int) bool {
	joined := func(i int) bool { return i >= 0 && i < len(text) && (isDigit(text[i]) || isLetter(text[i])) }
	return (!joined(from-1) || !joined(from)) && (!joined(to) || !joined(to-1))
}
