package suite

import (
	"slices"
	"strings"
)

// PlaceholderTag marks a draft whose prompt or answer is only a stand-in.
const PlaceholderTag = "placeholder"

// ModelWrittenTag marks a case whose request and label come from a model.
const ModelWrittenTag = "model-written"

// FoldTag is the same for tags that differ only in letter case. Going through upper case joins Greek's two small sigmas.
func FoldTag(tag string) string { return strings.ToLower(strings.ToUpper(tag)) }

// HasTag reports whether the case has any of the tags, in any letter case.
func (c *Case) HasTag(tags ...string) bool {
	return slices.ContainsFunc(tags, func(tag string) bool {
		return slices.ContainsFunc(c.Tags, func(own string) bool { return FoldTag(own) == FoldTag(tag) })
	})
}

// UnifyTags gives each tag the spelling that it first has among the cases, so that whatever groups
// by tag sees one. The cases given are left as they are, and are returned if none needs a change.
func UnifyTags(cases []Case) []Case {
	spellings, copied := map[string]string{}, false
	for i := range cases {
		var tags []string
		for _, tag := range cases[i].Tags {
			folded := FoldTag(tag)
			if _, known := spellings[folded]; !known {
				spellings[folded] = tag
			}
			if !slices.Contains(tags, spellings[folded]) {
				tags = append(tags, spellings[folded])
			}
		}
		if slices.Equal(tags, cases[i].Tags) {
			continue
		}
		if !copied {
			cases, copied = slices.Clone(cases), true
		}
		cases[i].Tags = tags
	}
	return cases
}
