package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"toolcanary/internal/rundir/event"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

const (
	embeddingsPath = "/embeddings"
	embeddingsFix  = "Check that the url serves /embeddings for this model; llama-server needs --embeddings, and a --ubatch-size that holds the longest tool."
)

// Embed returns a vector for each text, with the model's retries. All have width numbers, unless that is 0.
func (c *Client) Embed(ctx context.Context, texts []string, width int) ([][]float64, error) {
	for try := 0; ; try++ {
		vectors, err := c.tryEmbed(ctx, texts, width)
		failure, failed := errors.AsType[*Failure](err)
		denial, isDenial := errors.AsType[denied](err)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case isDenial:
			return nil, denial.error
		case !failed:
			return vectors, err
		case failure.Unreachable:
			return nil, c.fatal("nothing answers: "+failure.Message, deadURLFix)
		case failure.Ending != event.EndedInfra:
			return nil, c.fatal(failure.Message, embeddingsFix)
		case try >= *c.model.Retries:
			return nil, fault.Incomplete(fmt.Sprintf("model %q: %s", c.model.Name, failure.Message), embeddingsFix+" Then run the same command again.")
		}
		if err := Sleep(ctx, max(failure.RetryAfter, c.backoff(try))); err != nil {
			return nil, err
		}
	}
}

func (c *Client) tryEmbed(ctx context.Context, texts []string, width int) ([][]float64, error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	body := tree.NewObject().Set("model", tree.NewString(c.model.Model))
	body.Fields = slices.Concat(body.Fields, c.params, []tree.Field{{Key: "input", Value: tree.Raw(tree.Compact(texts)).Node()}})
	answer, err := c.exchange(ctx, http.MethodPost, strings.TrimSuffix(c.base.Path, embeddingsPath)+embeddingsPath, []byte(body.Raw()))
	var reply struct {
		Data []struct {
			Index     *int
			Embedding []float64
		}
	}
	switch {
	case answer.status == 0:
		return nil, c.transportFailure(err)
	case err != nil:
		return nil, c.unfinished(answer, err)
	case answer.status != http.StatusOK:
		return nil, c.classify(answer)
	case json.Unmarshal(answer.body, &reply) != nil || len(reply.Data) != len(texts):
		return nil, c.fatal(fmt.Sprintf("the reply does not hold %d embeddings", len(texts)), embeddingsFix)
	}
	vectors := make([][]float64, len(texts))
	for i, item := range reply.Data {
		at := *cmp.Or(item.Index, &i)
		if width = cmp.Or(width, len(item.Embedding)); at < 0 || at >= len(vectors) || vectors[at] != nil || width == 0 || len(item.Embedding) != width {
			return nil, c.fatal("the reply's embeddings are empty, misnumbered or of different lengths", embeddingsFix)
		}
		vectors[at] = item.Embedding
	}
	return vectors, nil
}
