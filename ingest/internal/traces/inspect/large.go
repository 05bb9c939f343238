package inspect

import (
	"context"

	"toolcanary/ingest/internal/traces/format"
	"toolcanary/ingest/internal/traces/jsonval"
	"toolcanary/ingest/internal/traces/tempstore"
	"toolcanary/ingest/internal/traces/trace"
)

// heldSamples are those of a large Inspect log. They wait for its end, since any reward may show that 1 is no success.
type heldSamples struct {
	tempstore.Store
	log     *logHeader
	samples []heldSample
}

type heldSample struct {
	tempstore.Extent
	at trace.Place
}

func openLarge(head jsonval.Value) format.Document {
	log := readHeader(head.Get("eval"))
	return format.Document{
		Part: func(r format.Record) format.Step {
			return func(out *format.Output) error { return format.Gathering[heldSamples](out).hold(log, r, out) }
		},
		End: func(file string, out *format.Output) error {
			held := format.Gathering[heldSamples](out)
			if held.log != log {
				out.Skip(file, noSamples)
				return nil
			}
			return held.release(out)
		},
	}
}

func (h *heldSamples) hold(log *logHeader, sample format.Record, out *format.Output) error {
	if h.log != log {
		if err := h.release(out); err != nil {
			return err
		}
		h.log = log
	}
	log.offScale = log.offScale || offScale(log.reward(sample.Value))
	where, err := h.Put(sample.Raw())
	if err != nil {
		return err
	}
	h.samples = append(h.samples, heldSample{where, sample.Place})
	return nil
}

func (h *heldSamples) release(out *format.Output) error {
	for i, held := range h.samples {
		sample, err := h.JSON(held.Extent)
		if err != nil {
			return err
		}
		if err := h.log.emit(i, sample, held.at, out); err != nil {
			return err
		}
	}
	h.samples = nil
	_ = h.Close()
	return nil
}

// Finish gives out the samples of a log whose file was given up before its end.
func (h *heldSamples) Finish(_ context.Context, out *format.Output) error { return h.release(out) }
