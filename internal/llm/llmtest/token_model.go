package llmtest

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
)

// EndToken ends every reply of a token model, unless the reply has OtherEndToken before it.
const (
	EndToken      = "<|eos|>"
	OtherEndToken = "<|return|>"
)

// Path is one whole reply as tokens, with its weight among the model's replies before any sampling step.
type Path struct {
	Tokens []string
	Weight float64
}

// CallLead is the tokens with which a token model begins a call.
var CallLead = []string{"<tool_call>", "\n", `{"`, "name", `":`, ` "`}

// CallPath is a call, with its name split before each underscore.
func CallPath(weight float64, name, arguments string) Path {
	return Path{slices.Concat(CallLead, regexp.MustCompile(`_?[^_]+`).FindAllString(name, -1), []string{`",`, ` "arguments": `, arguments, "}\n", "</tool_call>"}), weight}
}

// TextPath is a reply of words.
func TextPath(weight float64, text string) Path { return Path{strings.SplitAfter(text, " "), weight} }

// After puts tokens before the path.
func (p Path) After(tokens ...string) Path { return Path{slices.Concat(tokens, p.Tokens), p.Weight} }

// Sampling is the settings of a request.
type Sampling struct {
	Temperature float64 `json:"temperature"`
	TopK        int     `json:"top_k"`
	TopP        float64 `json:"top_p"`
	MinP        float64 `json:"min_p"`
}

type weighted struct {
	token string
	p     float64
}

func normalised(tokens []weighted) []weighted {
	total := 0.0
	for _, t := range tokens {
		total += t.p
	}
	scaled := make([]weighted, len(tokens))
	for i, t := range tokens {
		scaled[i] = weighted{t.token, t.p / total}
	}
	return scaled
}

// nextTokens is the model's own distribution after the tokens so far, the likeliest first.
func nextTokens(paths []Path, soFar []string) (next []weighted) {
	weights := map[string]float64{}
	for _, path := range paths {
		if whole := append(slices.Clip(path.Tokens), EndToken); len(whole) > len(soFar) && slices.Equal(whole[:len(soFar)], soFar) && path.Weight > 0 {
			weights[whole[len(soFar)]] += path.Weight
		}
	}
	if len(weights) == 0 {
		weights[EndToken] = 1
	}
	for _, token := range slices.Sorted(maps.Keys(weights)) {
		next = append(next, weighted{token, weights[token]})
	}
	slices.SortStableFunc(next, func(a, b weighted) int { return cmp.Compare(b.p, a.p) })
	return normalised(next)
}

// apply is each server's sampler over the whole vocabulary, as its source has it.
func (s Sampling) apply(kind TokenServerKind, tokens []weighted) []weighted {
	if s.Temperature == 0 {
		return []weighted{{tokens[0].token, 1}}
	}
	heat := func() {
		tokens = slices.Clone(tokens)
		for i := range tokens {
			tokens[i].p = math.Exp(math.Log(tokens[i].p) / s.Temperature)
		}
	}
	nucleus := func() (n int) {
		for total, shares := 0.0, normalised(tokens); n < len(shares) && (total < s.TopP || s.TopP == 1); n++ {
			total += shares[n].p
		}
		return n
	}
	k := len(tokens)
	if s.TopK > 0 {
		k = s.TopK
	}
	floor := func() {
		least := s.MinP * tokens[0].p
		tokens = slices.DeleteFunc(slices.Clone(tokens), func(t weighted) bool { return t.p < least })
	}
	switch kind {
	case AsLlamaCPP:
		tokens = tokens[:min(k, len(tokens))]
		tokens = tokens[:nucleus()]
		floor()
		heat()
	case AsVLLM:
		heat()
		floor()
		tokens = tokens[:min(k, len(tokens))]
		tokens = tokens[:nucleus()]
	case AsSGLang:
		heat()
		tokens = tokens[:min(k, nucleus())]
		floor()
	}
	return normalised(tokens)
}

// drawable is the distribution that a token is really drawn from. With names, llama.cpp's grammar holds a call to those.
func (s Sampling) drawable(kind TokenServerKind, paths []Path, soFar, names []string) []weighted {
	raw := nextTokens(paths, soFar)
	first := s.apply(kind, raw)
	_, call, inCall := strings.Cut(afterThinking(strings.Join(soFar, "")), CallLead[0])
	if kind != AsLlamaCPP || names == nil || !inCall {
		return first
	}
	illegal := func(t weighted) bool {
		return !slices.ContainsFunc(names, func(name string) bool {
			whole, written := `{"name":"`+name+`"`, strings.Join(strings.Fields(call+t.token), "")
			return strings.HasPrefix(whole, written) || strings.HasPrefix(written, whole)
		})
	}
	var all []weighted
	for _, t := range first {
		if !illegal(t) {
			all = append(all, t)
			continue
		}
		for _, second := range s.apply(kind, slices.DeleteFunc(slices.Clone(raw), illegal)) {
			all = append(all, weighted{second.token, t.p * second.p})
		}
	}
	return all
}

func afterThinking(text string) string {
	if _, after, closed := strings.Cut(text, "</think>"); closed || strings.HasPrefix(text, "<think>") {
		return after
	}
	return text
}

var writtenCall = regexp.MustCompile(`(?s)<tool_call>\s*\{\s*"name":\s*"([^"]*)", "arguments": (.*?)\}\n</tool_call>`)

// Truth is the exact chance of each first call, with "" for none, found by following every token.
func Truth(kind TokenServerKind, s Sampling, paths []Path, names []string) map[string]float64 {
	truth := map[string]float64{}
	var follow func(soFar []string, p float64)
	follow = func(soFar []string, p float64) {
		for _, t := range s.drawable(kind, paths, soFar, names) {
			if t.token != EndToken {
				follow(append(slices.Clip(soFar), t.token), p*t.p)
			} else if call := writtenCall.FindStringSubmatch(afterThinking(strings.Join(soFar, ""))); call != nil {
				truth[call[1]] += p * t.p
			} else {
				truth[""] += p * t.p
			}
		}
	}
	follow(nil, 1)
	return truth
}
