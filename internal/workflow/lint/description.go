package lint

import (
	"fmt"
	"regexp"
	"strings"

	"toolcanary/internal/tool"
	"toolcanary/internal/tool/english"
)

func boasts(t tool.Tool) []Finding {
	var quoted []string
	for _, claim := range english.FindBoasts(t.Description) {
		quoted = append(quoted, `"`+claim+`"`)
	}
	if quoted == nil {
		return nil
	}
	return []Finding{{
		Rule: Boast, Problem: "its description promotes it: " + english.Listed(quoted),
		Fix: "Remove the claim, which can draw calls that belong to other tools. Say what the tool does, and when to use it.",
	}}
}

var filler = regexp.MustCompile(`(?i)^\W*(?:todo|tbd|fixme|n/?a|none|null|description|no description(?: provided| available)?)\W*$|^(?:TODO|FIXME):`)

// placeholder says how a description is missing, and is "" if it is there.
func placeholder(t tool.Tool) string {
	switch text := strings.TrimSpace(t.Description); {
	case text == "":
		return "it has no description"
	case filler.MatchString(text):
		return "its description is only a placeholder"
	case strings.EqualFold(strings.TrimSuffix(text, "."), t.Name):
		return "its description only repeats its name"
	}
	return ""
}

func missingDescription(t tool.Tool) []Finding {
	problem := placeholder(t)
	if problem == "" {
		return nil
	}
	return []Finding{{Rule: MissingDescription, Problem: problem, Fix: "Say what it does, what it returns, and whether it changes anything."}}
}

// notEnglish keeps a description that the other rules cannot read from passing as sound.
func notEnglish(t tool.Tool) []Finding {
	if !english.IsSurelyForeign(t.Description) {
		return nil
	}
	return []Finding{{
		Rule: NotEnglish, Problem: "its description is not in English, so its wording was not checked",
		Fix: "Read it for boasts, hidden changes and deprecation, and then give --ignore not-english.",
	}}
}

var successor = regexp.MustCompile("(?i)\\b(?:use|see|prefer|favou?r of|(?:replaced|superseded) by|alias (?:for|of))\\s+(?:the\\s+)?[`'\"]?([\\w./-]*\\w)")

func deprecated(t tool.Tool, names map[string]bool) []Finding {
	if !t.IsDeprecated() {
		return nil
	}
	f := Finding{
		Rule: Deprecated, Problem: "it is deprecated, but is still offered",
		Fix: "Leave it out of the list that models see, for instance with except in the config.",
	}
	for _, found := range successor.FindAllStringSubmatch(t.Description, -1) {
		if f.Other == "" && names[found[1]] && found[1] != t.Name {
			f.Other, f.Problem = found[1], fmt.Sprintf("it is deprecated, but is still offered beside %s", found[1])
		}
	}
	if !t.SaysDeprecated() {
		f.Problem += ", and its description does not say so"
		f.Fix += ` If it must stay, open its description with "Deprecated:" and name the tool to use.`
	}
	return []Finding{f}
}
