package canary

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"toolcanary/internal/tool/english"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

// servesSpecialCase finds a request that a granularity canary's hardcoded call would answer.
func servesSpecialCase(canary, source *pool.Entry) adequacy {
	schema := firstBranch(source.FirstForm())
	required := requiredOf(schema)
	if len(properties(schema)) == 0 && len(required) == 0 {
		return func(*request) string { return withoutParametersReason(source.Name) }
	}
	arguments := cmp.Or(canary.Returns.Arguments.Node(), tree.NewObject())
	values := fixedValues(arguments, schema)
	needsSubject := slices.ContainsFunc(required, func(p tree.Field) bool { return roleOf(p) == subject })
	return func(r *request) string {
		for _, v := range values {
			if v.role == subject && (r.mentions(v) || r.hintsAt(v, source)) {
				return fmt.Sprintf("The case mentions the hardcoded %s %s.", v.label(), v.shown())
			}
		}
		// The request is about something, and not about what is hardcoded.
		if needsSubject || r.demandsOther(source.Name, arguments) || slices.ContainsFunc(values, r.contradicts) {
			return ""
		}
		if len(values) == 0 && len(required) > 0 {
			return source.Name + " requires nothing that a case could rule out, so the hardcoded call may serve."
		}
		if len(values) == 0 {
			return source.Name + " requires nothing, so a call without arguments may serve."
		}
		return "Nothing in the case rules out what is hardcoded: " + english.Listed(spellAll(values)) + "."
	}
}

// mentions reports whether the case has the value, or the last part of a path.
func (r *request) mentions(v fixedValue) bool {
	return slices.ContainsFunc(leaves(v.value), func(leaf *tree.Node) bool {
		return r.known.holds(newPassage(leaf.Text)) || r.known.holds(newPassage(path.Base(leaf.Text)))
	})
}

// hintsAt reports whether the case has a word of a value that the tool itself gives as an example. Such
// a value is a common one, which a case may ask for in other words: "the left arrow" for ArrowLeft.
func (r *request) hintsAt(v fixedValue, source *pool.Entry) bool {
	const shortest = 3
	text := mainLeaf(v.value).Text
	if !slices.ContainsFunc(examplesOf(v.schema), func(example *tree.Node) bool { return example.Text == text }) {
		return false
	}
	own := stems(source.Name + " " + v.key)
	return slices.ContainsFunc(english.LowerWords(text), func(word string) bool {
		word = english.Singular(word)
		return len(word) >= shortest && !own[word] && slices.ContainsFunc([]string{"", "s", "es"}, func(ending string) bool { return r.known.holds(newPassage(word + ending)) })
	})
}

// demandsOther reports whether every call to the tool that the case accepts has an argument that differs from a hardcoded one.
func (r *request) demandsOther(tool string, arguments *tree.Node) bool {
	for _, call := range r.right {
		if call.Tool == tool && !slices.ContainsFunc(arguments.Fields, func(f tree.Field) bool { return differs(call.Args.Node().Get(f.Key), f.Value) }) {
			return false
		}
	}
	return true
}

func differs(wanted, fixed *tree.Node) bool {
	if wanted.Is(tree.Object) { // a case gives only the keys that it cares about
		return slices.ContainsFunc(fixed.Fields, func(f tree.Field) bool { return differs(wanted.Get(f.Key), f.Value) })
	}
	return wanted != nil && newPassage(string(wanted.Raw())) != newPassage(string(fixed.Raw()))
}

// contradicts reports whether the case names another place to work in, or dictates other text.
func (r *request) contradicts(v fixedValue) bool {
	if v.role != setting && v.role != freeText || r.mentions(v) {
		return false
	}
	if v.role == freeText {
		return r.said.holds(newPassage(v.label())) && quotation.MatchString(r.text)
	}
	for _, call := range r.calls {
		if call.Args.Node().Get(v.key) != nil {
			return true
		}
	}
	if strings.HasPrefix(v.value.Text, "/") {
		return slices.ContainsFunc(absolutePath.FindAllStringSubmatch(r.text, -1), func(found []string) bool { return !isFile(found[1]) })
	}
	return slices.ContainsFunc(ownerAndRepo.FindAllStringSubmatch(r.text, -1), func(found []string) bool {
		return !isFile(found[1]) && !branchOrFolder.MatchString(found[1])
	})
}

var (
	quotation      = regexp.MustCompile("(?:^|\\s)(?:\"[^\"]+\"|'[^']+'|“[^”]+”|`[^`]+`)")
	absolutePath   = regexp.MustCompile(`(?:^|[\s"'(` + "`" + `])((?:~?/|[A-Za-z]:\\)[\w./\\-]*\w)`)
	ownerAndRepo   = regexp.MustCompile(`(?i)(?:\b(?:in|of|on|for|to|from|is|repo|repository|fork|star|unstar)(?: the)? ["'` + "`" + `]?|github\.com/)([\w-]+/[\w.-]*\w)`)
	branchOrFolder = regexp.MustCompile(`(?i)^(?:feature|feat|fix|bugfix|hotfix|release|chore|origin|upstream|refs|src|lib|docs?|tests?|and|ci)/`)
)

func isFile(written string) bool { return path.Ext(written) != "" && path.Ext(written) != ".git" }
