// Package writer asks a model for text that rules write less well: rewordings, results, cases and repairs.
// Its callers keep what it writes, so that no reply is paid for twice.
package writer

import (
	"context"
	"encoding/json"
	"strings"

	"golang.org/x/sync/errgroup"

	"toolcanary/internal/config"
	"toolcanary/internal/llm"
	"toolcanary/internal/util/tree"
)

// The values of Origin.MadeBy that name a model begin with these.
const (
	ByModel     = "model:"
	ByRuleAfter = "rule, after an unusable reply from model:"
)

// Writer is a configured model.
type Writer struct {
	Model       string
	Concurrency int
	// Ask returns the model's reply, which should be JSON that fits replySchema.
	Ask func(ctx context.Context, system, user string, replySchema tree.Raw) (string, error)
}

// Connect returns nil for no model. A client's error, such as a missing key, waits for the first
// question, so that a job with nothing left to ask needs neither server nor key.
func Connect(model *config.Model) (_ *Writer, disconnect func()) {
	if model == nil {
		return nil, func() {}
	}
	w := &Writer{Model: model.Model, Concurrency: model.Concurrency}
	client, err := llm.NewClient(*model)
	if err != nil {
		w.Ask = func(context.Context, string, string, tree.Raw) (string, error) { return "", err }
		return w, func() {}
	}
	w.Ask = client.Ask
	return w, client.Close
}

// AskAll puts n questions, and stops at the first error. A reply is nil where none had come by then.
func (w *Writer) AskAll(ctx context.Context, system string, n int, question func(i int) (user string, replySchema tree.Raw)) ([]*string, error) {
	replies := make([]*string, n)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(1, w.Concurrency))
	for i := range n {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			user, schema := question(i)
			reply, err := w.Ask(ctx, system, user, schema)
			if err == nil {
				replies[i] = &reply
			}
			return err
		})
	}
	return replies, group.Wait()
}

// Decode reads the JSON object in a reply, whatever reasoning, prose or code fence stands around it.
func Decode(reply string, into any) error {
	if _, answer, reasoned := strings.Cut(reply, "</think>"); reasoned {
		reply = answer
	}
	return json.NewDecoder(strings.NewReader(reply[max(0, strings.Index(reply, "{")):])).Decode(into)
}
