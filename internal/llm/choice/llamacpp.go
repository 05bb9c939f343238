package choice

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"toolcanary/internal/util/tree"
)

// listedTokens is how many alternatives are asked of a server that sets no limit. It covers llama.cpp's default top_k of 40.
const listedTokens = 48

// LlamaCPP is llama-server.
type LlamaCPP struct {
	Post Post
	// Defaults is default_generation_settings.params, from its /props.
	Defaults tree.Raw
}

func (l LlamaCPP) sampler() Sampler {
	var order struct {
		Samplers []string `json:"samplers"`
	}
	s := Sampler{TopP: 1, grammar: true}
	if json.Unmarshal([]byte(l.Defaults), &order) != nil || json.Unmarshal([]byte(l.Defaults), &s) != nil || order.Samplers == nil {
		return s
	}
	for _, name := range order.Samplers {
		if known := map[string]step{"top_k": topK, "top_p": topP, "min_p": minP, "temperature": temper}[name]; known != nil {
			s.steps = append(s.steps, known)
		}
	}
	defaults := l.Defaults.Node()
	for _, key := range slices.Sorted(maps.Keys(off)) {
		var value float64
		if node := defaults.Get(key); node != nil && tree.Decode(node, &value) == nil && value != off[key] {
			s.unstated = append(s.unstated, key)
		}
	}
	return s
}

func (l LlamaCPP) render(ctx context.Context, chat []byte) (*prompt, error) {
	var answer struct {
		Prompt string `json:"prompt"`
	}
	err := l.Post(ctx, "/apply-template", chat, &answer)
	return &prompt{text: answer.Prompt}, err
}

func (l LlamaCPP) text(ctx context.Context, tokens []int) (string, error) {
	var answer struct {
		Content string `json:"content"`
	}
	err := l.Post(ctx, "/detokenize", tree.Line(map[string][]int{"tokens": tokens}), &answer)
	return answer.Content, err
}

type llamaRequest struct {
	Sampler
	// Prompt is text and then token ids. The server tokenizes the text as it does a chat's.
	Prompt    []any    `json:"prompt"`
	Limit     *int     `json:"n_predict,omitempty"`
	Stop      []string `json:"stop"`
	Preserved []string `json:"preserved_tokens"` // or a special token would be left out of the text, and stop nothing
	Listed    int      `json:"n_probs"`
	Slot      *int     `json:"id_slot,omitempty"`
	Bias      [][2]int `json:"logit_bias,omitempty"`
	Tokens    bool     `json:"return_tokens"`
	Fields    []string `json:"response_fields"`
}

func (l LlamaCPP) generate(ctx context.Context, p *prompt, reply []int, how generation) (generated, error) {
	request := llamaRequest{
		Sampler: how.Sampler, Prompt: []any{p.text}, Limit: how.limit(p, len(reply)), Stop: how.stops(), Preserved: how.stops(), Slot: p.slot, Tokens: true,
		Fields: []string{"tokens", "id_slot", "model", "stop_type", "timings", "completion_probabilities"},
	}
	for _, id := range reply {
		request.Prompt = append(request.Prompt, id)
	}
	if how.alternatives {
		request.Listed = listedTokens
	}
	got, err := l.complete(ctx, p, request)
	if err == nil && how.alternatives && len(got.alternatives) == 0 {
		// The server lists none beside a token that is part of a character. A bias makes it take another, and leaves the list as it is.
		request.Bias, request.Limit, request.Slot = [][2]int{{0, 1000}}, new(1), p.slot
		return l.complete(ctx, p, request)
	}
	return got, err
}

func (l LlamaCPP) complete(ctx context.Context, p *prompt, request llamaRequest) (got generated, err error) {
	var answer struct {
		Tokens   []int  `json:"tokens"`
		Slot     *int   `json:"id_slot"`
		Model    string `json:"model"`
		StopType string `json:"stop_type"`
		Timings  struct {
			Cached   int64 `json:"cache_n"`
			Computed int64 `json:"prompt_n"`
		} `json:"timings"`
		Places []struct {
			ID     int `json:"id"`
			Listed []struct {
				ID      int     `json:"id"`
				Text    string  `json:"token"`
				LogProb float64 `json:"logprob"`
			} `json:"top_logprobs"`
		} `json:"completion_probabilities"`
	}
	if err := l.Post(ctx, "/completion", withStepsOff(request), &answer); err != nil {
		return got, err
	}
	// The server picks the first request's slot, by what each has cached. The rest must follow it there.
	p.slot = answer.Slot
	got = generated{tokens: answer.Tokens, cutOff: answer.StopType == "limit", usage: Usage{
		Prompt: answer.Timings.Cached + answer.Timings.Computed, Cached: answer.Timings.Cached, Generated: int64(len(answer.Tokens)), ServedModel: answer.Model,
	}}
	for i, place := range answer.Places {
		if i >= len(answer.Tokens) || place.ID != answer.Tokens[i] {
			break
		}
		var listed []alternative
		for _, token := range place.Listed {
			listed = append(listed, alternative{token.ID, token.LogProb, token.Text})
		}
		got.alternatives = append(got.alternatives, listed)
	}
	return got, nil
}

// withStepsOff encodes a request. The server may have other sampling steps on by default, which the user's params turned off.
func withStepsOff(request llamaRequest) []byte {
	steps, rest := tree.Compact(off), tree.Compact(request)
	return []byte(steps[:len(steps)-1] + "," + rest[1:])
}
