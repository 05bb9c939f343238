package traces

import (
	"cmp"
	"slices"
	"strings"

	"toolcanary/internal/rundir/event"
)

// spanKind is what a span means to a trial.
type spanKind uint8

const (
	otherSpan spanKind = iota
	agentSpan
	modelSpan
	toolSpan
)

var spanKinds = map[string]spanKind{
	"llm": modelSpan, "chat": modelSpan, "generate_content": modelSpan, "text_completion": modelSpan, "completion": modelSpan,
	"tool": toolSpan, "execute_tool": toolSpan,
	"agent": agentSpan, "invoke_agent": agentSpan,
}

func (s *span) kind() spanKind {
	a, named := s.attributes, false
	// Google's ADK adds the first to the spans of parallel calls, and OpenAI's Agents SDK the second to a call that hands off.
	if name := cmp.Or(a.text("gen_ai.tool.name", "tool.name"), s.name); name == "(merged tools)" || strings.HasPrefix(name, "handoff to ") {
		return otherSpan
	}
	for _, key := range []string{openInferenceKind, "gen_ai.operation.name", "traceloop.span.kind", "llm.request.type"} {
		name := strings.ToLower(a.text(key))
		if kind, ok := spanKinds[name]; ok {
			return kind
		}
		named = named || name != "" && name != "unknown"
	}
	switch {
	case named:
		return otherSpan
	case a.first("gen_ai.tool.name").exists():
		return toolSpan
	case a.first("gen_ai.request.model", "gen_ai.response.model", "gen_ai.output.messages", "gen_ai.completion.0.role", "llm.output_messages.0.message.role").exists():
		return modelSpan
	}
	return otherSpan
}

// missing says what the span's own attributes show it to lack. A span of no known kind may have lost the one that names its kind.
func (s *span) missing() (missing event.Missing) {
	relevant := s.kind() != otherSpan
	for key, v := range s.attributes {
		relevant = relevant || strings.HasPrefix(key, "llm.") || strings.HasPrefix(key, "gen_ai.")
		if v.raw() == redacted && (strings.HasPrefix(key, "input.") || strings.HasPrefix(key, "output.") || strings.HasSuffix(key, "content") ||
			strings.HasSuffix(key, ".text") || strings.HasSuffix(key, "arguments")) {
			missing |= event.Redacted
		}
	}
	if s.dropped {
		missing |= event.Dropped
	}
	if !relevant {
		return 0
	}
	return missing
}

// hasForeignMessages reports whether an attribute that no convention here has holds messages.
func (s *span) hasForeignMessages() bool {
	for key, v := range s.attributes {
		if key != "input.value" && key != "output.value" && !strings.HasPrefix(key, "gen_ai.") && holdsMessage(structured(v), 2) {
			return true
		}
	}
	return false
}

// modelRun reads a model's or an agent's span. After an error, the run lacks only the messages that could not be read.
func (s *span) modelRun() (*modelRun, error) {
	a := s.attributes
	parameters := structured(a.first("llm.invocation_parameters"))
	definitions := s.definitions()
	r := &modelRun{
		interval: s.interval, failure: s.failure, tools: definedNames(definitions), definitions: definitions,
		servedModel: a.text("gen_ai.response.model", "llm.model_name"),
		prompt:      a.first("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens", "llm.token_count.prompt").integer(),
		completion:  a.first("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens", "llm.token_count.completion").integer(),
		cached:      a.first("gen_ai.usage.cache_read.input_tokens", "gen_ai.usage.cache_read_input_tokens", "llm.token_count.prompt_details.cache_read").integer(),
	}
	r.model = cmp.Or(a.text("gen_ai.request.model"), parameters.get("model").str(), r.servedModel)
	finish := structured(a.first("gen_ai.response.finish_reasons", "gen_ai.completion.0.finish_reason", "llm.finish_reason"))
	if r.finish = firstValue(finish.at(0), finish).str(); r.finish == "" {
		r.finish = structured(a.first("gen_ai.output.messages")).at(0).get("finish_reason").str()
	}

	input, inputErr := s.messages("input", "gen_ai.prompt", "user")
	if system := partsText(structured(a.first("gen_ai.system_instructions"))); system != "" && (input == nil || input[0].role != "system") {
		input = slices.Insert(input, 0, message{role: "system", text: system})
	}
	r.input = utterances(input)

	output, outputErr := s.messages("output", "gen_ai.completion", roleAssistant)
	if choices := firstValue(a.first("gen_ai.request.choice.count"), parameters.get("n")).integer(); choices != nil && *choices > 1 {
		output = output[:min(len(output), 1)]
	}
	replies := slices.DeleteFunc(slices.Clone(output), func(m message) bool { return m.role != roleAssistant })
	if len(replies) > 0 {
		r.output = utterances(append(replies, slices.DeleteFunc(output, func(m message) bool { return m.role != roleTool })...))
	}
	return r, cmp.Or(outputErr, inputErr)
}

// messages reads the side "input" or "output" in either convention.
func (s *span) messages(side, older, role string) ([]message, error) {
	if messages := openInferenceMessages(s.attributes.list("llm."+side+"_messages"), role); messages != nil {
		return messages, nil
	}
	messages, err := genAIMessages(s, "gen_ai."+side+".messages", older, role)
	if messages == nil && err == nil {
		messages = plainMessage(s.attributes.first(side+".value"), role)
	}
	return messages, err
}

// definitions lists the tools on offer.
func (s *span) definitions() (definitions []value) {
	for _, v := range structured(s.attributes.first("gen_ai.tool.definitions")).elements() {
		definitions = append(definitions, structured(v))
	}
	if definitions == nil {
		for _, a := range append(s.attributes.list("llm.tools"), s.attributes.list("llm.request.functions")...) {
			definitions = append(definitions, firstValue(a.first("name", "tool.name"), structured(a.first("tool.json_schema"))))
		}
	}
	return definitions
}

// definedNames returns nil if the list is not whole.
func definedNames(definitions []value) (names []string) {
	for _, d := range definitions {
		// A provider's built-in tool has only a type.
		name := firstValue(d.get("function").get("name"), d.get("toolSpec").get("name"), d.first("name", "type"), d).str()
		if name == "" || isOpener(name[0]) {
			return nil
		}
		names = append(names, name)
	}
	return names
}

func (s *span) toolRun() *toolRun {
	a := s.attributes
	arguments := a.first("gen_ai.tool.call.arguments", "input.value", "tool_arguments", "gcp.vertex.agent.tool_call_args", "traceloop.entity.input")
	result := a.first("gen_ai.tool.call.result", "output.value", "tool_response", "gcp.vertex.agent.tool_response", "traceloop.entity.output")
	t := &toolRun{interval: s.interval, isError: new(s.failure != "")}
	if s.failure != unexplained {
		t.failure = s.failure
	}
	for _, e := range s.events {
		if e.name == "gen_ai.tool.message" {
			arguments = firstValue(arguments, e.attributes.first("content"))
		} else if said := e.attributes.first("message"); e.name == "gen_ai.choice" && said.exists() {
			t.result = new(partsText(structured(said)))
		}
	}
	t.call = call{
		id:        a.text("gen_ai.tool.call.id", "tool_call.id", "tool.id"),
		tool:      cmp.Or(a.text("gen_ai.tool.name", "tool.name", "traceloop.entity.name"), strings.TrimPrefix(s.name, "execute_tool ")),
		arguments: arguments.text(),
	}
	if result.exists() {
		t.result = new(result.text())
		t.unwrapToolMessage(result)
	}
	return t
}
