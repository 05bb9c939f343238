package llm

import (
	"fmt"

	"toolcanary/internal/util/tree"
)

const (
	deadURLFix  = "Start the server, or correct the url (such as http://localhost:8000/v1)."
	inPromptFix = "put the tools in the prompt with --tools-as prompt (tools_as: prompt in the config)."
	// FewerToolsFix is the way to a shorter tool list, for the end of a sentence.
	FewerToolsFix = "offer fewer tools: set plant: targets, leave out the full condition, list fewer with only or except, or put a router in front."
	// RoomForTurns is how many tokens the replies and results of a short trial add to its first prompt.
	RoomForTurns = 1024
)

// ToolsFix says how to get tool calling from the server.
func (s Server) ToolsFix() string {
	switch s.Kind {
	case LlamaCPP:
		return "Start llama-server with --jinja and a chat template that has tools (--chat-template-file), or " + inPromptFix
	case Ollama:
		return "Use a model whose capabilities in `ollama show` include tools, or " + inPromptFix
	case VLLM:
		return "Start vLLM with --enable-auto-tool-choice, the model's --tool-call-parser and a --chat-template that has tools, or " + inPromptFix
	case SGLang:
		return "Start SGLang with the model's --tool-call-parser and a --chat-template that has tools, or " + inPromptFix
	}
	return "Start the server with tool calling on (vLLM: --enable-auto-tool-choice --tool-call-parser NAME; llama-server: --jinja, with a model trained on tools), or " + inPromptFix
}

// ContextFix says how to fit a prompt of so many tokens, and the turns after it.
func (s Server) ContextFix(tokens int) string {
	want := (tokens/RoomForTurns + 3) * RoomForTurns
	var fix string
	switch s.Kind {
	case LlamaCPP:
		slots := max(s.Slots, 1)
		fix = fmt.Sprintf("Start llama-server with --ctx-size %d --parallel %d (the slots divide the context)", want*slots, slots)
	case Ollama:
		fix = fmt.Sprintf("Restart Ollama with OLLAMA_CONTEXT_LENGTH=%d (or raise num_ctx if the Modelfile sets it)", want)
	case VLLM:
		fix = fmt.Sprintf("Start vLLM with --max-model-len %d", want)
	case SGLang:
		fix = fmt.Sprintf("Start SGLang with --context-length %d", want)
	default:
		fix = fmt.Sprintf("Serve a context of %d tokens (llama-server: --ctx-size; Ollama: OLLAMA_CONTEXT_LENGTH; vLLM: --max-model-len)", want)
	}
	return fix + ", if the model takes that many. Or " + FewerToolsFix
}

// Warning is a setting that does not do what the user would expect.
type Warning struct{ Problem, Fix string }

// ParamWarnings lists what the server is known to do with a model's params in silence.
func (s Server) ParamWarnings(params tree.Raw) (warnings []Warning) {
	if s.Kind != Ollama {
		return nil
	}
	given := params.Node()
	if given.Get("temperature") == nil {
		warnings = append(warnings, Warning{"Ollama samples at temperature 1 when none is sent, whatever the Modelfile says", "Set temperature in params."})
	}
	for _, ignored := range []struct{ param, fix string }{
		{"max_completion_tokens", "Use max_tokens."},
		{"num_ctx", "Start it with OLLAMA_CONTEXT_LENGTH."},
		{"options", "Put them in a Modelfile."},
	} {
		if given.Get(ignored.param) != nil {
			warnings = append(warnings, Warning{"Ollama ignores " + ignored.param + " in params", ignored.fix})
		}
	}
	return warnings
}
