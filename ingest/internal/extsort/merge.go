package extsort

import (
	"container/heap"
	"iter"
	"os"
	"path/filepath"
	"strconv"

	"toolcanary/ingest/internal/codec"
)

// Sorted is runs that are few enough to be merged at once.
type Sorted struct{ runs []run }

// Gather merges the files' runs into longer ones, in the folder scratch, until those that are left fit the limits.
func Gather(files []File, limits Limits, scratch string) (Sorted, error) {
	var runs []run
	for _, file := range files {
		runs = append(runs, file.runs...)
	}
	w := NewWriter(limits)
	for number := 0; ; number++ {
		n, held := 0, 0
		for ; n < len(runs) && (n < 2 || held+runs[n].Largest <= limits.Merge); n++ {
			held += runs[n].Largest
		}
		if n == len(runs) {
			return Sorted{runs}, nil
		}
		if err := os.MkdirAll(scratch, 0o777); err != nil {
			return Sorted{}, err
		}
		merged, err := w.Write(filepath.Join(scratch, strconv.Itoa(number)), func() ([]byte, error) { return nil, w.copy(Sorted{runs[:n]}) })
		if err != nil {
			return Sorted{}, err
		}
		for _, used := range runs[:n] {
			if filepath.Dir(used.path) == filepath.Clean(scratch) {
				_ = os.Remove(used.path) // only to free its space early
			}
		}
		runs = append(runs[n:], merged.runs...)
	}
}

// copy writes records that are in order as one run, without holding them.
func (w *Writer) copy(sorted Sorted) error {
	for record, err := range sorted.Records() {
		if err != nil {
			return err
		}
		w.block = codec.AppendText(codec.AppendText(w.block, record.Key), record.Value)
		w.endFullBlock()
	}
	return nil
}

// Records yields all, by key and then by value, so that their order owes nothing to the files that they were in.
func (s Sorted) Records() iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		var scratch buffers
		open := make(cursors, len(s.runs))
		for i, r := range s.runs {
			open[i] = &cursor{run: r}
			if _, err := open[i].advance(&scratch); err != nil { // no run is empty
				yield(Record{}, err)
				return
			}
		}
		for heap.Init(&open); len(open) > 0 && yield(open[0].Record, nil); {
			switch more, err := open[0].advance(&scratch); {
			case err != nil:
				yield(Record{}, err)
				return
			case more:
				heap.Fix(&open, 0)
			default:
				heap.Pop(&open)
			}
		}
	}
}

type cursors []*cursor

func (c cursors) Len() int      { return len(c) }
func (c cursors) Swap(i, j int) { c[i], c[j] = c[j], c[i] }
func (c *cursors) Push(x any)   { *c = append(*c, x.(*cursor)) }

func (c cursors) Less(i, j int) bool {
	return c[i].Key < c[j].Key || c[i].Key == c[j].Key && c[i].Value < c[j].Value
}

func (c *cursors) Pop() any {
	last := len(*c) - 1
	popped := (*c)[last]
	(*c)[last], *c = nil, (*c)[:last]
	return popped
}
