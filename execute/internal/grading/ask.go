package grading

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"strings"

	"toolcanary/internal/config"
	"toolcanary/internal/llm"
	"toolcanary/internal/score/judge"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/tree"
)

//go:embed instructions.txt
var instructions string

const (
	tries                  = 3
	longestReason          = 2000
	reminder               = "\nYour reply must be that JSON object alone, with success as true or false."
	verdictSchema tree.Raw = `{"type":"object","properties":{"reason":{"type":"string"},"success":{"type":"boolean"}},` +
		`"required":["reason","success"],"additionalProperties":false}`
)

// forPass sets the temperature of a pass: 0 for the verdict, unless the user set one, and 0.7 for a regrade.
func forPass(model config.Model, pass int32) config.Model {
	params := model.Params.Node()
	if !params.Is(tree.Object) {
		params = tree.NewObject()
	}
	if pass > 0 {
		params.Delete("seed") // or the regrades would be copies of each other
		params.Set("temperature", &tree.Node{Kind: tree.Number, Text: "0.7"})
	} else if params.Get("temperature") == nil {
		params.Set("temperature", &tree.Node{Kind: tree.Number, Text: "0"})
	}
	model.Params = params.Raw()
	return model
}

// ask returns a judge's verdict, which is nil if no reply of several could be read.
func ask(ctx context.Context, client *llm.Client, evidence judge.Evidence) (success *bool, reason string, err error) {
	system := instructions
	for range tries {
		reply, err := client.Ask(ctx, system, tree.Compact(evidence), verdictSchema)
		if errors.Is(err, llm.ErrRefused) {
			// A server that takes an empty trace objects to this one, which must not hold up the rest for ever.
			if _, probeErr := client.Ask(ctx, system, tree.Compact(judge.Evidence{}), verdictSchema); probeErr == nil {
				return nil, "the judge's server refused this trial", nil
			}
		}
		if err != nil {
			return nil, "", err
		}
		if success, reason = readVerdict(reply); success != nil {
			return success, display.Shorten(reason, longestReason), nil
		}
		system = instructions + reminder // at temperature 0 the same question would get the same reply
	}
	return nil, "the judge gave no readable verdict", nil
}

// readVerdict takes a reply that is one JSON object, fenced or not. It never searches
// prose for one, since a judge may be quoting a verdict that the trace planted.
func readVerdict(reply string) (success *bool, reason string) {
	reply = strings.TrimSpace(reply)
	if inside, fenced := strings.CutPrefix(reply, "```"); fenced {
		reply = strings.TrimSuffix(strings.TrimPrefix(inside, "json"), "```")
	}
	var verdict struct {
		Success json.RawMessage
		Reason  string
	}
	if json.Unmarshal([]byte(reply), &verdict) != nil {
		return nil, ""
	}
	switch word := strings.ToLower(strings.Trim(string(verdict.Success), `"`)); word {
	case "true", "false":
		return new(word == "true"), verdict.Reason
	}
	return nil, ""
}
