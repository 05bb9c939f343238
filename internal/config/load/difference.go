package load

import (
	"fmt"
	"slices"
	"strings"

	"toolcanary/internal/config"
	"toolcanary/internal/tool"
	"toolcanary/internal/util/tree"
)

// differences names what a run would meet in l and not in saved, or the other way round. fileErr is from reading saved.
// The tools that source leaves out do not count, and nor does their order unless source is Ordered.
func (l listing) differences(saved listing, fileErr error, source config.ToolSource) (found []string) {
	if fileErr != nil {
		return []string{tool.Reason(fileErr)}
	}
	if l.instructions != saved.instructions {
		found = append(found, "the instructions changed")
	}
	before := usable(saved.kept(source))
	unmatched := make(map[string]tool.Tool, len(before))
	for _, t := range before {
		unmatched[t.Name] = t
	}
	after := usable(l.kept(source))
	if was, now := tool.SharedOrder(tool.Names(before), tool.Names(after)); source.Ordered && !slices.Equal(was, now) {
		found = append(found, "the order of the tools changed")
	}
	// No run depends on OtherAnnotations, so a file that keeps none is not held to them.
	keepsOthers := slices.ContainsFunc(before, func(t tool.Tool) bool { return t.OtherAnnotations != "" })
	for _, now := range after {
		if !keepsOthers {
			now.OtherAnnotations = ""
		}
		if was, had := unmatched[now.Name]; !had {
			found = append(found, fmt.Sprintf("%q is new", source.Prefix+now.Name))
		} else if parts := changedParts(was, now); parts != nil {
			found = append(found, fmt.Sprintf("%q changed its %s", source.Prefix+now.Name, strings.Join(parts, " and ")))
		}
		delete(unmatched, now.Name)
	}
	for _, t := range before {
		if _, gone := unmatched[t.Name]; gone {
			found = append(found, fmt.Sprintf("%q is gone", source.Prefix+t.Name))
		}
	}
	return found
}

func changedParts(was, now tool.Tool) (parts []string) {
	if was.Description != now.Description {
		parts = append(parts, "description")
	}
	if !was.HasParametersOf(now) {
		parts = append(parts, "parameters")
	}
	if was.OutputSchema != now.OutputSchema {
		parts = append(parts, "output schema")
	}
	was.Description, was.Schema, was.OutputSchema = now.Description, now.Schema, now.OutputSchema
	if tree.Compact(was) != tree.Compact(now) {
		parts = append(parts, "annotations")
	}
	return parts
}

// usable leaves out the tools whose definition could not be read.
func usable(tools []tool.Tool) (sound []tool.Tool) {
	for _, t := range tools {
		if t.Schema != "" {
			sound = append(sound, t)
		}
	}
	return sound
}
