package lint

import (
	"fmt"
	"io"
	"strings"

	"toolcanary/internal/util/display"
	"toolcanary/internal/util/tree"
)

// WriteText prints each finding with its place and its fix, and then the counts.
// A generated registry may lack descriptions in every schema, so only the first few such findings are printed.
func (r Report) WriteText(w io.Writer) error {
	const mostUndescribed = 10
	var out strings.Builder
	var undescribed int64
	for _, f := range r.Findings {
		if f.Rule == UndescribedParameter {
			if undescribed++; undescribed > mostUndescribed {
				continue
			}
		}
		line := strings.TrimPrefix(fmt.Sprintf("%s: %s: %s [%s]", f.place(), f.Tool, f.Problem, f.Rule), ": ")
		fmt.Fprintf(&out, "%s\n  %s\n", display.Line(line), f.Fix)
	}
	if undescribed > mostUndescribed {
		fmt.Fprintf(&out, "And %s, which --format json lists [%s]\n", display.Counted(undescribed-mostUndescribed, "more such finding"), UndescribedParameter)
	}
	fmt.Fprintf(&out, "%s in %s", display.Counted(int64(len(r.Findings)), "finding"), display.Counted(int64(r.Tools), "tool"))
	if r.Ignored > 0 {
		fmt.Fprintf(&out, ", and %d ignored", r.Ignored)
	}
	_, err := fmt.Fprintln(w, out.String())
	return err
}

// WriteJSON prints the report as one object.
func (r Report) WriteJSON(w io.Writer) error {
	content, err := tree.Indented(r)
	if err == nil {
		_, err = w.Write(content)
	}
	return err
}
