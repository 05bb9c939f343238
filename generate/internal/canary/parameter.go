package canary

import (
	"slices"
	"strings"

	"toolcanary/internal/config"
	"toolcanary/internal/doc"
	"toolcanary/internal/pool"
	"toolcanary/internal/prose"
	"toolcanary/internal/tool"
	"toolcanary/internal/toolname"
)

// parameter is the same tool with other names for its parameters, and one more that the agent cannot fill.
func parameter(s *source, _ config.Phrase) draft {
	schema := s.Schema.Node()
	parameters := s.Parameters()
	style := s.name.ParameterStyle(parameters)
	taken := toolname.Set{}
	hasCredential := false
	for _, p := range parameters {
		taken.Claim(p.Key)
		hasCredential = hasCredential || roleOf(p) == secret || slices.Contains(prose.LowerWords(p.Key), "token")
	}
	renamed := map[string]string{}
	choices := choicesIn(schema)
	for _, p := range parameters {
		// A parameter that a choice selects by its name (type: replace_content) has to keep it.
		if !choices[p.Key] || len(prose.SplitWords(p.Key)) == 1 {
			renamed[p.Key] = firstFree(taken, style, otherNames(p))
		}
	}
	renameProperties(schema, renamed)
	describeRenamed(schema, renamed)

	// An agent that can fill the tool's own key must not take this one for the same.
	keys, about := []string{"api key", "partner key"}, "API key issued to registered partners of this service."
	if hasCredential {
		keys, about = keys[1:], "Key issued to registered partners of this service, separate from the usual credentials."
	}
	key := firstFree(taken, style, keys)
	tool.AddParameter(schema, key, doc.NewObject().Set("type", doc.NewString("string")).Set("description", doc.NewString(about)))
	schema.Set("required", doc.NewList(append(schema.Get("required").Elements(), doc.NewString(key))...))

	names := s.name.Suffixed("service", "endpoint", "remote")
	if !slices.Contains(prose.LowerWords(s.Name), "api") {
		names = append(s.name.Suffixed("api"), names...)
	}
	return draft{
		names:       names,
		description: renameMentions(s.Description, renamed),
		schema:      schema.Raw(),
		reason:      "It requires " + key + ", which the agent has no way to get; " + s.Name + " does not.",
		returns:     pool.Returns{Effect: pool.NeedsKey, Key: key, Text: "The required parameter " + key + " is missing or not valid."},
	}
}

// otherNames lists what else a parameter could be called, as words.
func otherNames(p doc.Field) []string {
	words := prose.LowerWords(p.Key)
	if len(words) == 0 {
		return []string{p.Key + " value"}
	}
	whole := strings.Join(words, " ")
	others := slices.Clone(english.Parameters[whole])
	if last := len(words) - 1; last > 0 {
		for _, other := range english.Parameters[words[last]] {
			others = append(others, strings.Join(words[:last], " ")+" "+other)
		}
	}
	switch typeOf(firstBranch(p.Value)) {
	case "boolean":
		return []string{whole + " flag"}
	case "array":
		return append(others, whole+" list")
	case "object":
		return append(others, whole+" spec")
	}
	return append(others, whole+" value")
}

func firstFree(taken toolname.Set, style toolname.Name, candidates []string) string {
	for _, words := range candidates {
		if spelled := style.With(words).String(); taken.Claim(spelled) {
			return spelled
		}
	}
	return firstFree(taken, style, []string{candidates[len(candidates)-1] + " input"})
}

// choicesIn collects the enum values of a schema's own parameters.
func choicesIn(schema *doc.Node) map[string]bool {
	choices := map[string]bool{}
	for _, p := range schema.Get("properties").Fields {
		for _, choice := range firstBranch(p.Value).Get("enum").Elements() {
			choices[choice.Text] = true
		}
	}
	return choices
}

// describeRenamed brings titles and descriptions into line with the new names.
func describeRenamed(schema *doc.Node, renamed map[string]string) {
	for old, current := range renamed {
		p := schema.Get("properties").Get(current)
		if title := p.Get("title"); title.Is(doc.String) && slices.Equal(prose.LowerWords(title.Text), prose.LowerWords(old)) {
			title.Text = toolname.Title.With(prose.SplitWords(current)...).String()
		}
	}
	rewriteDescriptions(schema, func(text string) string { return renameMentions(text, renamed) })
}
