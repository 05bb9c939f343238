package router

import (
	"context"
	"math"
	"slices"
)

// batchSize is the most texts that Hugging Face's embeddings server takes at once by default.
const batchSize = 32

// embed asks for each text once, and keeps its vector at length 1.
func (r *Router) embed(ctx context.Context, texts []string) ([][]float64, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	missing := slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return r.vectors[text] != nil })
	slices.Sort(missing)
	for batch := range slices.Chunk(slices.Compact(missing), batchSize) {
		vectors, err := r.client.Embed(ctx, batch, r.width)
		if err != nil {
			return nil, err
		}
		for i, vector := range vectors {
			if length := math.Sqrt(dot(vector, vector)); length > 0 {
				for j := range vector {
					vector[j] /= length
				}
			}
			r.vectors[batch[i]], r.width = vector, len(vector)
		}
	}
	found := make([][]float64, len(texts))
	for i, text := range texts {
		found[i] = r.vectors[text]
	}
	return found, nil
}

func (r *Router) forget(texts []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, text := range texts {
		delete(r.vectors, text)
	}
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}
