package sandbox

import (
	"regexp"
	"slices"
	"strings"

	"toolcanary/internal/rundir/event"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool/english"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

// choosers end the names of the parameters that choose what a tool does, or what kind of thing it works on.
var choosers = []string{"method", "action", "operation", "command", "mode", "type", "kind", "resource", "format", "table", "collection", "sql"}

// sampleSet is the results that the pool has for one tool. It is only read, so trials share it.
type sampleSet struct {
	schema            *tree.Node
	recorded, written []sample
}

type sample struct {
	pool.Sample
	args *tree.Node
}

// indexSamples returns them by tool.
func indexSamples(p *pool.Pool, entries map[string]*pool.Entry) map[string]*sampleSet {
	sets := map[string]*sampleSet{}
	add := func(all []pool.Samples, listOf func(*sampleSet) *[]sample) {
		for _, samples := range all {
			entry := entries[samples.Tool]
			if entry == nil || entry.Kind != pool.Real {
				continue
			}
			if sets[entry.Name] == nil {
				sets[entry.Name] = &sampleSet{schema: entry.Schema.Node()}
			}
			list := listOf(sets[entry.Name])
			for _, call := range samples.Calls {
				*list = append(*list, sample{call, call.Arguments.Node()})
			}
		}
	}
	add(p.Recorded, func(s *sampleSet) *[]sample { return &s.recorded })
	add(p.Results, func(s *sampleSet) *[]sample { return &s.written })
	return sets
}

// answer gives the result that was recorded for these arguments. Failing that it makes one up from a sample: one that
// was written for them, or else the closest recorded one, or else the closest written one. s may be nil.
func (s *sampleSet) answer(args *tree.Node, seed uint64) (result Result, found bool) {
	if s == nil {
		return result, false
	}
	same := func(known sample) bool { return suite.Same(known.args, args, s.schema) }
	if i := slices.IndexFunc(s.recorded, same); i >= 0 {
		return Result{Text: s.recorded[i].Text(), Source: event.FromRecord}, true
	}
	if i := slices.IndexFunc(s.written, same); i >= 0 {
		return Result{Text: s.written[i].Text(), Source: event.FromSchema}, true
	}
	for _, list := range [][]sample{s.recorded, s.written} {
		if best := closest(list, args); best != nil {
			return Result{Text: best[seed%uint64(len(best))].adaptedTo(args), Source: event.FromSchema}, true
		}
	}
	return result, false
}

// closest returns the samples that share the most arguments with a call, of those that ask for the same kind of thing.
func closest(list []sample, args *tree.Node) (best []sample) {
	most := 0
	for _, known := range list {
		shared, fits := 0, true
		for _, arg := range slices.Concat(args.Fields, known.args.Fields) {
			if suite.Same(known.args.Get(arg.Key), args.Get(arg.Key), nil) {
				shared++
			} else if words := english.LowerWords(arg.Key); len(words) > 0 && slices.Contains(choosers, words[len(words)-1]) {
				fits = false
			}
		}
		if fits && shared > most {
			best, most = nil, shared
		}
		if fits && shared == most {
			best = append(best, known)
		}
	}
	return best
}

// adaptedTo puts a call's arguments where the sample's result repeats its own, so that order 7 does not come back as order 12.
func (s sample) adaptedTo(args *tree.Node) string {
	// A shorter value, such as 10 or "on", may stand anywhere by chance. It is replaced only under its own key.
	const distinctive = 3
	byKey, byText := map[[2]string]*tree.Node{}, map[string]string{}
	var patterns []string
	for _, old := range s.args.Fields {
		given := args.Get(old.Key)
		if !isWordOrNumber(old.Value) || !isWordOrNumber(given) {
			continue
		}
		byKey[[2]string{old.Key, old.Value.Text}] = given
		if strings.HasSuffix(strings.ToLower(old.Key), "id") {
			byKey[[2]string{"id", old.Value.Text}] = given
		}
		if len(old.Value.Text) >= distinctive {
			byText[old.Value.Text], patterns = given.Text, append(patterns, wholeWord(old.Value.Text))
		}
	}
	inText := func(text string) string { return text }
	slices.SortStableFunc(patterns, func(a, b string) int { return len(b) - len(a) })
	if repeats, err := regexp.Compile(strings.Join(patterns, "|")); err == nil && patterns != nil {
		inText = func(text string) string {
			return repeats.ReplaceAllStringFunc(text, func(old string) string { return byText[old] })
		}
	}
	root := tree.Raw(s.Text()).Node()
	if !root.Is(tree.Object) && !root.Is(tree.List) {
		return inText(s.Text())
	}
	var adapt func(key string, n *tree.Node)
	adapt = func(key string, n *tree.Node) {
		switch given := byKey[[2]string{key, n.Text}]; {
		case given != nil && (n.Is(tree.String) || n.Is(given.Kind)):
			*n = tree.Node{Kind: n.Kind, Text: given.Text}
		case n.Is(tree.String):
			n.Text = inText(n.Text)
		}
		for _, field := range n.Fields {
			adapt(field.Key, field.Value)
		}
		for _, item := range n.Items {
			adapt(key, item)
		}
	}
	adapt("", root)
	return string(root.Raw())
}

func isWordOrNumber(n *tree.Node) bool { return n.Is(tree.Number) || n.Str() != "" }

// wholeWord is a pattern for text, where it is not part of a longer word.
func wholeWord(text string) string {
	edge := func(end string) string {
		if english.Word.MatchString(end) {
			return `\b`
		}
		return ""
	}
	return edge(text[:1]) + regexp.QuoteMeta(text) + edge(text[len(text)-1:])
}
