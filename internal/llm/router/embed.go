package router

import (
	"context"
	"math"
	"slices"
	"sync"

	"toolcanary/internal/llm"
)

// batchSize is the most texts that Hugging Face's embeddings server takes at once by default.
const batchSize = 32

// embedder asks for each text once, and keeps its vector at length 1.
type embedder struct {
	client *llm.Client

	mu      sync.Mutex
	vectors map[string][]float64
	width   int
}

func (e *embedder) embed(ctx context.Context, texts []string) ([][]float64, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	missing := slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return e.vectors[text] != nil })
	slices.Sort(missing)
	for batch := range slices.Chunk(slices.Compact(missing), batchSize) {
		vectors, err := e.client.Embed(ctx, batch, e.width)
		if err != nil {
			return nil, err
		}
		for i, vector := range vectors {
			if length := math.Sqrt(dot(vector, vector)); length > 0 {
				for j := range vector {
					vector[j] /= length
				}
			}
			e.vectors[batch[i]], e.width = vector, len(vector)
		}
	}
	found := make([][]float64, len(texts))
	for i, text := range texts {
		found[i] = e.vectors[text]
	}
	return found, nil
}

func (e *embedder) forget(texts []string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, text := range texts {
		delete(e.vectors, text)
	}
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}
