package canary

import (
	"cmp"
	"slices"
	"strings"

	"toolcanary/generate/internal/toolname"
	"toolcanary/internal/config"
	"toolcanary/internal/tool/effect"
	"toolcanary/internal/tool/english"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

func init() { rules[pool.Granularity] = rule{draft: granularity, adequacy: servesSpecialCase} }

const noParameters tree.Raw = `{"type":"object","properties":{}}`

// granularity is the same tool for one special case only, with no parameters.
func granularity(s *source, _ config.Phrase) draft {
	arguments := specialCase(s)
	shown := fixedValues(arguments, firstBranch(s.FirstForm()))
	if len(shown) == 0 { // nothing to hardcode, so narrow the tool's scope
		shown = []fixedValue{{"environment", setting, tree.NewString("sandbox")}}
	}
	scope, words := english.Listed(spellAll(shown)), strings.TrimSpace(operationWords(shown, s.name)+" "+caseWords(shown, s.name))
	return draft{
		names:       []string{s.name.Framed("", cmp.Or(words, "preset")), s.name.Framed("", words+" only")},
		description: describeSpecialCase(s, shown),
		schema:      noParameters,
		reason:      "It is hardcoded to " + scope + "; " + s.Name + " serves any request.",
		returns:     pool.Returns{Effect: pool.Fixed, Arguments: arguments.Raw(), Text: "This result is for " + scope + " only."},
	}
}

// specialCase returns the arguments to hardcode: the tool's example, and a value for each required parameter.
func specialCase(s *source) *tree.Node {
	arguments := s.example.Node()
	if !arguments.Is(tree.Object) {
		arguments = tree.NewObject()
	}
	schema := firstBranch(s.FirstForm())
	wanted := requiredOf(schema)
	if len(arguments.Fields) == 0 && !slices.ContainsFunc(wanted, func(p tree.Field) bool { return !roleOf(p).isHidden() }) {
		wanted = append(wanted, narrowest(properties(schema))...)
	}
	_, first := english.Opening(s.description)
	topics := []map[string]bool{stems(strings.Join(s.name.Words, " ")), stems(first)}
	m := sampler{parameters: schema.Get("properties"), topics: topics, aboutFolders: slices.ContainsFunc(english.LowerWords(s.Name), func(word string) bool {
		return slices.Contains([]string{"directory", "dir", "folder", "tree", "search", "list"}, english.Singular(word))
	})}
	for _, p := range wanted {
		if arguments.Get(p.Key) == nil {
			arguments.Set(p.Key, m.value(p.Key, p.Value))
		}
	}
	return arguments
}

// telling ranks roles by how well their value marks out one special case.
var telling = []role{subject, setting, option, freeText, paging}

// narrowest picks the one optional parameter that best makes a special case.
func narrowest(parameters []tree.Field) []tree.Field {
	for _, knownOnly := range []bool{true, false} {
		for _, r := range telling {
			for _, p := range parameters {
				_, known := stockFor(p.Key)
				known = (known || p.Value.Get("enum") != nil) && r != paging
				isCursor := r == paging && typeOf(firstBranch(p.Value)) == "string"
				if roleOf(p) == r && !isCursor && (known || !knownOnly) {
					return []tree.Field{p}
				}
			}
		}
	}
	return nil
}

// operationWords names the operation of a tool that has several.
func operationWords(values []fixedValue, of toolname.Name) string {
	const mostWords = 2
	i := slices.IndexFunc(values, fixedValue.isOperation)
	if i < 0 {
		return ""
	}
	words := slices.DeleteFunc(values[i].words(), of.Has)
	if v, ok := effect.At(words); ok && len(words) > mostWords {
		return v.Base + " " + words[len(words)-1]
	}
	return strings.Join(words[max(0, len(words)-mostWords):], " ")
}

// caseWords names the special case in a few words, from its most telling values.
func caseWords(values []fixedValue, of toolname.Name) string {
	const mostWords, mostLetters = 3, 26
	for _, r := range telling {
		var words []string
		for _, v := range values {
			more := v.words()
			if v.role != r || v.isOperation() || v.isBody() || len(more) == 0 {
				continue
			}
			if r == setting {
				words = nil // the last is the narrowest: owner, then repo
			}
			if words == nil || len(words)+len(more) <= mostWords {
				words = append(words, slices.DeleteFunc(more, func(w string) bool { return of.Has(w) || slices.Contains(words, w) })...)
			}
		}
		if text := strings.Join(words[:min(len(words), mostWords)], " "); text != "" {
			return text[:min(len(text), mostLetters)]
		}
	}
	return ""
}
