package results

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"toolcanary/internal/llm/writer"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/argcheck"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/tree"
)

// Bounds on what a model may write for one tool.
const (
	maxWrittenCalls = 4
	maxWrittenBytes = 16 << 10
)

// placeholder finds a result that tells the model under test that it is made up.
var placeholder = regexp.MustCompile(`(?i)^(string|example|result|\.\.\.)$|": ?"(string|\.\.\.)"|lorem ipsum|\bcanary\b`)

func replySchema(t tool.Tool) tree.Raw {
	call := `{"type":"object","properties":{"arguments":` + t.Schema + `,"result":` + cmp.Or(t.OutputSchema, `{"type":"string"}`) +
		`},"required":["arguments","result"],"additionalProperties":false}`
	return tree.Raw(fmt.Sprintf(`{"type":"object","properties":{"calls":{"type":"array","minItems":1,"maxItems":%d,"items":%s}},`+
		`"required":["calls"],"additionalProperties":false}`, maxWrittenCalls, call))
}

// readReply returns the usable calls in a model's reply, and what is wrong with the first of the others.
func readReply(reply string, t tool.Tool) (usable []pool.Sample, flaw string) {
	var written struct{ Calls []pool.Sample }
	usable = []pool.Sample{}
	if writer.Decode(reply, &written) != nil || len(written.Calls) == 0 {
		return usable, "it is not the JSON that was asked for"
	}
	check := newChecker(t)
	for _, call := range written.Calls[:min(len(written.Calls), maxWrittenCalls)] {
		// JSON in a string is kept as JSON, which is easier to edit.
		if value := tree.Raw(call.Text()).Node(); value.Is(tree.Object) || value.Is(tree.List) {
			call.Result = value.Raw()
		}
		call = normalized([]pool.Sample{call})[0]
		if wrong := cmp.Or(check.flaw(call), unrealistic(call.Text())); wrong != "" {
			flaw = cmp.Or(flaw, wrong)
		} else {
			usable = append(usable, call)
		}
	}
	return usable, flaw
}

// unrealistic is asked only of a model's results. A user may write what they like.
func unrealistic(result string) string {
	switch {
	case strings.TrimSpace(result) == "" || len(result) > maxWrittenBytes || display.Block(result) != result:
		return "its result is empty, far too long, or not plain text"
	case placeholder.MatchString(result):
		return "its result has a placeholder"
	case (event.Body{Result: result}).Failed():
		return "its result is an error"
	}
	return ""
}

// checker holds calls to a tool's schemas. One that is missing, or cannot be compiled, is nil and allows anything.
type checker struct{ input, output *argcheck.Schema }

func newChecker(t tool.Tool) (c checker) {
	c.input, _ = argcheck.Compile(t.ExactSchema())
	if t.OutputSchema != "" {
		c.output, _ = argcheck.Compile(t.OutputSchema)
	}
	return c
}

func (c checker) firstFlaw(calls []pool.Sample) string {
	for i, call := range calls {
		if flaw := c.flaw(call); flaw != "" {
			return fmt.Sprintf("in call %d, %s", i+1, flaw)
		}
	}
	return ""
}

func (c checker) flaw(call pool.Sample) string {
	switch {
	case !call.Arguments.Node().Is(tree.Object):
		return "its arguments are not an object"
	case call.Result == "":
		return "it has no result"
	}
	return cmp.Or(breach("its arguments break the tool's parameters", c.input, call.Arguments), breach("its result breaks the output schema", c.output, call.Result))
}

func breach(what string, schema *argcheck.Schema, value tree.Raw) string {
	if schema == nil {
		return ""
	}
	for _, found := range schema.Violations(value.Node()) {
		return what + " (" + strings.TrimPrefix(found.Parameter+": ", ": ") + found.Rule + ")"
	}
	return ""
}
