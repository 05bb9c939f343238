package traces

import "context"

// heldSamples are those of a large Inspect log. They wait for its end, since any reward may show that 1 is no success.
type heldSamples struct {
	shelf
	log     *inspectLog
	samples []heldSample
}

type heldSample struct {
	extent
	at Place
}

func openInspect(head value) document {
	log := readInspectLog(head.get("eval"))
	return document{
		part: func(r record) step {
			return func(out *output) error { return gathering[heldSamples](out).hold(log, r, out) }
		},
		end: func(file string, out *output) error {
			held := gathering[heldSamples](out)
			if held.log != log {
				return out.skip(file, noSamples)
			}
			return held.release(out)
		},
	}
}

func (h *heldSamples) hold(log *inspectLog, sample record, out *output) error {
	if h.log != log {
		if err := h.release(out); err != nil {
			return err
		}
		h.log = log
	}
	log.offScale = log.offScale || offScale(log.reward(sample.value))
	where, err := h.put(sample.raw())
	if err != nil {
		return spoolFailed(err)
	}
	h.samples = append(h.samples, heldSample{where, sample.place})
	return nil
}

func (h *heldSamples) release(out *output) error {
	for i, held := range h.samples {
		sample, err := h.value(held.extent)
		if err != nil {
			return spoolFailed(err)
		}
		if err := h.log.emit(i, sample, held.at, out); err != nil {
			return err
		}
	}
	h.samples = nil
	_ = h.Close()
	return nil
}

// finish gives out the samples of a log whose file was given up before its end.
func (h *heldSamples) finish(_ context.Context, out *output) error { return h.release(out) }
