package fake

import (
	"cmp"
	"slices"
	"strings"

	"toolcanary/internal/tool"
	"toolcanary/internal/util/tree"
)

// purpose is what a call is for, as far as its wording tells.
type purpose struct {
	words []string // of the name, and of the argument that the tool dispatches on
	noun  string   // the kind of record it deals in, or ""
	many  bool     // it lists records
	done  string   // what it confirms, such as "deleted"; "" if it only reads
}

func purposeOf(t tool.Tool, args *tree.Node) purpose {
	const leadWords = 8
	name := words(t.Name)
	method := words(cmp.Or(args.Get("method").Str(), args.Get("action").Str(), args.Get("operation").Str()))
	lead := words(t.Description)
	lead = lead[:min(len(lead), leadWords)]
	p := purpose{words: slices.Concat(name, method)}
	p.noun = cmp.Or(recordNoun(mainPhrase(method)), recordNoun(mainPhrase(name)), recordNoun(name), recordNoun(mainPhrase(lead)))

	reads := t.ReadOnly != nil && *t.ReadOnly
	if !reads && t.ReadOnly != nil {
		p.done = "completed"
	}
	// The description's first word outranks a name's later ones: git_commit records, and git_branch lists.
	for _, phrase := range [][]string{method, name[:min(len(name), 1)], lead[:min(len(lead), 1)], name, lead} {
		for _, word := range phrase {
			verb := singular(word)
			switch done := lexicon().Changes[verb]; {
			case done != "" && !reads && (verb != "post" || !slices.Contains(name, "search")):
				p.done = done
			case p.done != "":
				continue
			case slices.Contains(lexicon().Lists, verb):
				p.many = true
			case slices.Contains(lexicon().Reads, verb):
				p.many = endsInPlural(name) && len(method) == 0 || endsInPlural(method)
			default:
				continue
			}
			return p
		}
	}
	p.many = endsInPlural(name)
	return p
}

// mainPhrase cuts add_comment_to_review down to add_comment.
func mainPhrase(parts []string) []string {
	end := slices.IndexFunc(parts, func(word string) bool {
		return slices.Contains([]string{"to", "by", "for", "from", "in", "of", "with", "on"}, word)
	})
	if end < 0 {
		return parts
	}
	return parts[:end]
}

func endsInPlural(parts []string) bool {
	if parts = mainPhrase(parts); len(parts) == 0 {
		return false
	}
	last := parts[len(parts)-1]
	return singular(last) != last && recordNoun([]string{last}) != ""
}

func (p purpose) mentionsAll(phrase string) bool {
	return !slices.ContainsFunc(strings.Fields(phrase), func(word string) bool { return !slices.Contains(p.words, word) })
}
