package choice

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"toolcanary/internal/util/tree"
)

// vllmListedTokens is the most that vLLM lists, unless it is started with --max-logprobs.
const vllmListedTokens = 20

// fromModelFile are the params that vLLM and SGLang take from the model's generation_config.json, if a request has none.
var fromModelFile = []string{"temperature", "top_p", "top_k", "min_p", "repetition_penalty"}

// VLLM is vLLM's OpenAI-compatible server. With tool_choice auto and no strict tool, it holds a call to no grammar.
type VLLM struct {
	Post  Post
	Model string
}

func (VLLM) sampler() Sampler {
	return Sampler{TopP: 1, steps: []step{temper, minP, topK, topP}, unstated: fromModelFile}
}

func (v VLLM) render(ctx context.Context, chat []byte) (*prompt, error) {
	return tokenize(ctx, v.Post, chat)
}

// tokenize is the same on vLLM and SGLang: the route takes a whole chat request.
func tokenize(ctx context.Context, post Post, chat []byte) (*prompt, error) {
	var answer struct {
		Tokens  []int `json:"tokens"`
		Context int   `json:"max_model_len"`
	}
	err := post(ctx, "/tokenize", chat, &answer)
	return &prompt{tokens: answer.Tokens, context: answer.Context}, err
}

func (v VLLM) text(ctx context.Context, tokens []int) (string, error) {
	var answer struct {
		Prompt string `json:"prompt"`
	}
	err := v.Post(ctx, "/detokenize", tree.Line(struct {
		Model  string `json:"model"`
		Tokens []int  `json:"tokens"`
	}{v.Model, tokens}), &answer)
	return answer.Prompt, err
}

func (v VLLM) generate(ctx context.Context, p *prompt, reply []int, how generation) (got generated, err error) {
	request := struct {
		Sampler
		Model       string   `json:"model"`
		Prompt      []int    `json:"prompt"`
		Limit       *int     `json:"max_tokens"` // it takes null for 16
		Penalty     float64  `json:"repetition_penalty"`
		Stop        []string `json:"stop"`
		SkipSpecial bool     `json:"skip_special_tokens"`
		Listed      int      `json:"logprobs,omitempty"`
		ListIDs     bool     `json:"return_tokens_as_token_ids"`
		Tokens      bool     `json:"return_token_ids"`
	}{Sampler: how.Sampler, Model: v.Model, Prompt: slices.Concat(p.tokens, reply), Limit: how.limit(p, len(reply)), Penalty: 1, Stop: how.stops(), ListIDs: true, Tokens: true}
	if how.alternatives {
		request.Listed = vllmListedTokens
	}
	var answer struct {
		Model   string `json:"model"`
		Choices [1]struct {
			Tokens       []int  `json:"token_ids"`
			FinishReason string `json:"finish_reason"`
			LogProbs     struct {
				Places []map[string]float64 `json:"top_logprobs"`
			} `json:"logprobs"`
		} `json:"choices"`
		Usage struct {
			Details struct {
				Cached int64 `json:"cached_tokens"`
			} `json:"prompt_tokens_details"`
		} `json:"usage"`
	}
	if err := v.Post(ctx, "/v1/completions", tree.Line(request), &answer); err != nil {
		return got, err
	}
	first := answer.Choices[0]
	if first.Tokens == nil {
		return got, &Refusal{"the server does not give the ids of the tokens that it generates", "Upgrade to vLLM 0.10.2 or later."}
	}
	got = generated{tokens: first.Tokens, cutOff: first.FinishReason == "length", usage: Usage{
		Prompt: int64(len(request.Prompt)), Cached: answer.Usage.Details.Cached, Generated: int64(len(first.Tokens)), ServedModel: answer.Model,
	}}
	for _, place := range first.LogProbs.Places {
		var listed []alternative
		for token, logProb := range place {
			if id, err := strconv.Atoi(strings.TrimPrefix(token, "token_id:")); err == nil {
				listed = append(listed, alternative{id: id, logProb: logProb})
			}
		}
		got.alternatives = append(got.alternatives, listed)
	}
	return got, nil
}
