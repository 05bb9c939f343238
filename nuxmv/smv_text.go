package nuxmv

import (
	"bufio"
	"fmt"
	"io"
)

const (
	exactMeaning = `-- Each path is a trace that some trial took: the root, its calls, its ending,
-- and then the sink for ever.`
	abstractMeaning = `-- A state is a step, and whether a canary has been called so far. Some trial
-- took each transition, but a path may join parts of several trials.`

	moduleStart = `-- Check it with:  nuXmv FILE  or  NuSMV FILE

MODULE main

VAR
  state : 0..%[1]d;

ASSIGN
  init(state) := 0;
  next(state) := case%[2]s
  esac;

DEFINE
  -- false once the trace is over
  alive := state != %[1]d;
`
	propertiesStart = `
-- Each property is given as it reads on a finite trace, and then rewritten so
-- that "alive" keeps the sink out of it. In LTL, the leading X skips the root.
`
)

// write does without text/template, which would make toolcanary-verify a third larger (see the Makefile).
func (f smvFile) write(to io.Writer) error {
	w, m := bufio.NewWriter(to), f.model
	kind, meaning := "exact", exactMeaning
	if m.abstract {
		kind, meaning = "abstract", abstractMeaning
	}
	fmt.Fprintf(w, "-- The %s model of recorded traces, written by toolcanary verify.\n--\n", kind)
	fmt.Fprintf(w, "--   model      %s\n--   condition  %s\n", quote(f.Model), quote(f.Condition))
	if f.Arm != "" {
		fmt.Fprintf(w, "--   arm        %s\n", quote(f.Arm))
	}
	fmt.Fprintf(w, "--   trials     %d\n--   traces     %d distinct\n--\n%s\n", len(m.traces.trials), len(m.traces.traces), meaning)

	fmt.Fprintf(w, moduleStart, m.sink(), f.Transitions)
	for _, atom := range f.Atoms {
		atom.write(w, atom.Meaning)
	}
	writeDefines(w, "Legend: each tool that was called, and its identifier.", f.Tools)
	writeDefines(w, "The other atoms of the properties.", f.Others)
	if m.abstract {
		fmt.Fprint(w, "\n-- A path that never ends is no trace.\nFAIRNESS !alive;\n")
	}

	fmt.Fprint(w, propertiesStart)
	if m.hasCutShort() {
		fmt.Fprintln(w, "-- What a trial would have done after cut_short is taken to satisfy it.")
	}
	for _, p := range f.Properties {
		keyword := "LTLSPEC"
		if p.CTL {
			keyword = "CTLSPEC"
		}
		fmt.Fprintf(w, "\n-- %s: %s\n-- %s\n", quote(p.Title), quote(p.Statement), quote(p.Formula))
		fmt.Fprintf(w, "%s NAME %s :=\n  %s;\n", keyword, p.Name, p.Specification)
	}
	return w.Flush()
}

func writeDefines(w io.Writer, heading string, defines []smvDefine) {
	if len(defines) > 0 {
		fmt.Fprintf(w, "\n  -- %s\n", heading)
	}
	for _, define := range defines {
		define.write(w, quote(define.Meaning))
	}
}

func (d smvDefine) write(w io.Writer, comment string) {
	fmt.Fprintf(w, "  -- %s\n  %s := %s;\n", comment, d.Name, stateIn(d.States))
}
