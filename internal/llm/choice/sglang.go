package choice

import (
	"context"
	"encoding/json"
	"slices"

	"toolcanary/internal/util/tree"
)

// SGLang is SGLang's server. Its OpenAI-style completions name alternatives by their text alone, so this uses its own /generate.
type SGLang struct{ Post Post }

// It takes top_k and top_p of the same probabilities, which comes to top_p first.
func (SGLang) sampler() Sampler {
	return Sampler{TopP: 1, steps: []step{temper, topP, topK, minP}, unstated: fromModelFile}
}

func (s SGLang) render(ctx context.Context, chat []byte) (*prompt, error) {
	return tokenize(ctx, s.Post, chat)
}

func (s SGLang) text(ctx context.Context, tokens []int) (string, error) {
	var answer struct {
		Text string `json:"text"`
	}
	err := s.Post(ctx, "/detokenize", tree.Line(struct {
		Tokens      []int `json:"tokens"`
		SkipSpecial bool  `json:"skip_special_tokens"`
	}{Tokens: tokens}), &answer)
	return answer.Text, err
}

// sglangToken is written as [log-probability, id, text].
type sglangToken alternative

func (t *sglangToken) UnmarshalJSON(data []byte) error {
	t.logProb = impossible // what null stands for
	return json.Unmarshal(data, &[2]any{&t.logProb, &t.id})
}

// impossible is a log-probability that comes to 0.
const impossible = -9999

func (s SGLang) generate(ctx context.Context, p *prompt, reply []int, how generation) (got generated, err error) {
	type sampling struct {
		Sampler
		Limit       *int     `json:"max_new_tokens"`
		Penalty     float64  `json:"repetition_penalty"`
		Stop        []string `json:"stop"`
		SkipSpecial bool     `json:"skip_special_tokens"`
	}
	if how.TopK <= 0 {
		how.TopK = -1 // it refuses 0
	}
	request := struct {
		Prompt   []int    `json:"input_ids"`
		Sampling sampling `json:"sampling_params"`
		LogProbs bool     `json:"return_logprob"`
		Listed   int      `json:"top_logprobs_num,omitempty"`
	}{Prompt: slices.Concat(p.tokens, reply), Sampling: sampling{Sampler: how.Sampler, Limit: how.limit(p, len(reply)), Penalty: 1, Stop: how.stops()}, LogProbs: how.alternatives}
	if how.alternatives {
		request.Listed = listedTokens
	}
	var answer struct {
		Tokens []int `json:"output_ids"`
		About  struct {
			Finish struct {
				Type string `json:"type"`
			} `json:"finish_reason"`
			Cached int64           `json:"cached_tokens"`
			Places [][]sglangToken `json:"output_top_logprobs"`
		} `json:"meta_info"`
	}
	if err := s.Post(ctx, "/generate", tree.Line(request), &answer); err != nil {
		return got, err
	}
	got = generated{tokens: answer.Tokens, cutOff: answer.About.Finish.Type == "length", usage: Usage{
		Prompt: int64(len(request.Prompt)), Cached: answer.About.Cached, Generated: int64(len(answer.Tokens)),
	}}
	for _, place := range answer.About.Places {
		listed := make([]alternative, len(place))
		for i, token := range place {
			listed[i] = alternative(token)
		}
		got.alternatives = append(got.alternatives, listed)
	}
	return got, nil
}
