package choice

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"toolcanary/internal/util/tree"
)

// Sampler repeats what a server does to the probabilities of tokens before it draws one.
type Sampler struct {
	Temperature float64 `json:"temperature"`
	TopK        int     `json:"top_k"`
	TopP        float64 `json:"top_p"`
	MinP        float64 `json:"min_p"`

	// steps are in the server's order, which changes the result.
	steps []step
	// grammar says that the server holds a call to the offered names, as llama.cpp does.
	grammar bool
	// unstated lists the params that the user must set: the server does not tell their defaults, or has a step on that is not repeated here.
	unstated []string
	// maxTokens is the limit on a reply, or 0 for none.
	maxTokens int
}

// greedy takes the likeliest token, and is valid on every server.
var greedy = Sampler{TopP: 1}

// harmless are the params that leave the probabilities alone, or reach them through the chat template.
var harmless = []string{
	"chat_template_kwargs", "reasoning_effort", "reasoning_format", "parallel_tool_calls", "seed", "user", "cache_prompt", "cache_salt", "priority", "metadata",
}

// off has the value that turns off each sampling step that is not repeated here.
var off = map[string]float64{
	"presence_penalty": 0, "frequency_penalty": 0, "repeat_penalty": 1, "repetition_penalty": 1, "dry_multiplier": 0,
	"typical_p": 1, "top_n_sigma": -1, "xtc_probability": 0, "mirostat": 0, "dynatemp_range": 0,
}

// with lays the user's params over the server's defaults. It refuses any whose effect is not known.
func (s Sampler) with(params []tree.Field) (Sampler, error) {
	for _, param := range params {
		value, err := strconv.ParseFloat(param.Value.Text, 64)
		neutral, isStep := off[param.Key]
		switch isNumber := err == nil && param.Value.Is(tree.Number); {
		case param.Value.Is(tree.Null):
			continue
		case isNumber && s.set(param.Key, value), isNumber && isStep && value == neutral:
		case slices.Contains(harmless, param.Key), param.Key == "tool_choice" && param.Value.Text == "auto":
		default:
			return s, &Refusal{fmt.Sprintf("the effect of %s: %s in params cannot be worked out", param.Key, param.Value.Raw()),
				"Remove it: temperature, top_k, top_p and min_p are the sampling settings that can."}
		}
		s.unstated = slices.DeleteFunc(slices.Clone(s.unstated), func(key string) bool { return key == param.Key })
	}
	for _, key := range s.unstated {
		neutral, isStep := off[key]
		switch {
		case !slices.Contains(fromModelFile, key):
			return s, &Refusal{"the server applies " + key + " by default, whose effect cannot be worked out", fmt.Sprintf("Turn it off with %s: %v in params.", key, neutral)}
		case s.Temperature > 0 || key == "temperature" || isStep:
			return s, &Refusal{"the server takes " + key + " from the model's generation_config.json, and does not tell it",
				"State all five in params, with the first four as that file has them. These cut nothing: {temperature: 1, top_p: 1, top_k: -1, min_p: 0, repetition_penalty: 1}."}
		}
	}
	return s, nil
}

func (s *Sampler) set(key string, value float64) (known bool) {
	switch key {
	case "temperature":
		s.Temperature = value
	case "top_k":
		s.TopK = int(value)
	case "top_p":
		s.TopP = value
	case "min_p":
		s.MinP = value
	case "max_tokens", "max_completion_tokens", "n_predict":
		s.maxTokens = max(0, int(value))
	default:
		return false
	}
	return true
}

// band is some tokens of equal weight. Bands are kept in falling order of it.
type band struct{ weight, count float64 }

func (b band) mass() float64 { return b.weight * b.count }

// step changes weights, or cuts tokens by lowering counts.
type step func(s Sampler, bands []band)

func temper(s Sampler, bands []band) {
	top := bands[0].weight
	for i := range bands {
		bands[i].weight = math.Pow(bands[i].weight/top, 1/s.Temperature)
	}
}

func topK(s Sampler, bands []band) {
	left := float64(s.TopK)
	for i := 0; i < len(bands) && s.TopK > 0; i++ {
		bands[i].count = min(bands[i].count, left)
		left -= bands[i].count
	}
}

// topP keeps a token while those before it add up to less than their share.
func topP(s Sampler, bands []band) {
	left := s.TopP*sum(bands, band.mass) - bands[0].weight
	for i := 1; i < len(bands) && s.TopP < 1 && bands[i].weight > 0; i++ {
		bands[i].count = min(bands[i].count, max(0, math.Ceil(left/bands[i].weight)))
		left -= bands[i].mass()
	}
}

func minP(s Sampler, bands []band) {
	for i := 1; i < len(bands); i++ {
		if bands[i].weight < s.MinP*bands[0].weight {
			bands[i].count = 0
		}
	}
}

// mostTokens is at least the size of any model's vocabulary.
const mostTokens = 1 << 19

// unlisted is the tokens that a server left out: their probability together, and the most that one can have.
type unlisted struct{ mass, largest float64 }

// shapes lists ways in which the unlisted mass may be spread, from a few heavy tokens to a whole vocabulary of light ones.
func (u unlisted) shapes() []band {
	const ratio = 0.8
	shapes := []band{}
	for weight := min(u.largest, u.mass); weight > u.mass/mostTokens; weight *= ratio {
		shapes = append(shapes, band{weight, u.mass / weight})
	}
	return append(shapes, band{u.mass / mostTokens, mostTokens})
}

// chances gives the least chance that each listed token is drawn, whichever shape the unlisted ones have.
// listed is in falling order, and its first is above 0.
func (s Sampler) chances(listed []float64, shapes []band) []float64 {
	least := make([]float64, len(listed))
	if s.Temperature <= 0 {
		least[0] = 1
		return least
	}
	bands := make([]band, len(listed)+1)
	for n, shape := range shapes {
		for i, p := range listed {
			bands[i] = band{p, 1}
		}
		bands[len(listed)] = shape
		for _, apply := range s.steps {
			apply(s, bands)
		}
		total := sum(bands, band.mass)
		for i := range least {
			if chance := bands[i].mass() / total; n == 0 || chance < least[i] {
				least[i] = chance
			}
		}
	}
	return least
}

// underGrammar is chances where only some tokens are legal. llama.cpp first draws as if there were no grammar.
// If that token is illegal, it drops all such tokens, and then runs its steps and draws again.
func (s Sampler) underGrammar(listed []float64, shapes []band, legal []bool) []float64 {
	chances := s.chances(listed, shapes)
	var kept []float64
	redrawn := 0.0
	for i, p := range listed {
		if legal[i] {
			kept = append(kept, p)
		} else {
			redrawn, chances[i] = redrawn+chances[i], 0
		}
	}
	if redrawn == 0 || len(kept) == 0 || kept[0] == 0 {
		return chances
	}
	second := s.chances(kept, append(shapes, band{})) // it may be that no unlisted token is legal
	for i := range listed {
		if legal[i] {
			chances[i], second = chances[i]+redrawn*second[0], second[1:]
		}
	}
	return chances
}
