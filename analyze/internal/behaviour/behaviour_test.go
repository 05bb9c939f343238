package behaviour

import (
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"toolcanary/analyze/internal/page"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/tool/pool"
)

func sectionsOf(t *testing.T, verdicts []table.Verdict, predictions []table.Prediction, transitions []table.Transition) []page.Section {
	t.Helper()
	dir, err := rundir.Create(t.TempDir())
	if err == nil && verdicts != nil {
		err = errors.Join(table.Verdicts.Write(dir, verdicts), table.Predictions.Write(dir, predictions), table.Transitions.Write(dir, transitions),
			table.Models.Write(dir, []table.Model{{Model: "m", Baseline: "bm25"}}))
	}
	if err != nil {
		t.Fatal(err)
	}
	sections, err := Sections(dir)
	if err != nil {
		t.Fatal(err)
	}
	return sections
}

// prose is everything in blocks but the drawings.
func prose(blocks []page.Block) (text string) {
	for _, block := range blocks {
		switch b := block.(type) {
		case page.Table:
			for _, cell := range slices.Concat(b.Rows...) {
				text += " " + cell.Text + " " + cell.Note
			}
		case page.Fold:
			text += " " + b.Summary + " " + prose(b.Blocks)
		case page.Figure:
			text += " " + b.Caption
		default:
			text += fmt.Sprint(" ", b)
		}
	}
	return strings.Join(strings.Fields(text), " ")
}

func says(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("no %q in:\n%s", phrase, text)
		}
	}
}

var full, baseline = table.Cell{Model: "m", Condition: "full"}, table.Cell{Model: "m", Condition: "baseline"}

// crowded has ten first steps, of which every other is a canary and the last is the rarest.
func crowded(suffix string) (transitions []table.Transition, rarest []string) {
	for i := range 10 {
		first := table.Transition{Cell: full, Step: 1, Target: fmt.Sprint("tool", i, suffix), Kind: pool.Real, NTrials: int64(10 - i)}
		if i%2 == 1 {
			first.Target, first.Kind = first.Target+" [canary]", pool.Canary
		}
		transitions = append(transitions, first, table.Transition{Cell: full, Step: 2, Source: first.Target, Target: "end: answer", NTrials: first.NTrials})
		rarest = []string{first.Target, "end: answer"}
	}
	return transitions, rarest
}

func TestSections(t *testing.T) {
	transitions, path := crowded("")
	rated := func(v table.Verdict) table.Verdict {
		v.NTrials, v.Rate, v.Lower, v.Upper = 55, new(float64(v.NViolations)/50), new(0.0), new(0.3)
		return v
	}
	sections := sectionsOf(t, []table.Verdict{
		rated(table.Verdict{Cell: baseline, Property: "few", Holds: new(true), Vacuous: true, Checked: table.Checked{Warning: "No trigger."}}),
		rated(table.Verdict{Cell: baseline, Property: "mine", Blocking: true, Holds: new(true)}),
		{Cell: full, Property: "few", NTrials: 55, Checked: table.Checked{Warning: "It timed out."}},
		rated(table.Verdict{Cell: full, Property: "mine", Blocking: true, Holds: new(false), NViolations: 1, NLeftOut: 3, TrialID: "t9", Trace: "tool9 → end", Steps: path}),
	}, []table.Prediction{{Cell: baseline, Property: "mine", Holds: new(false), Origin: table.Spliced, TrialIDs: []string{"t1", "t2"}, Trace: "a → b"}}, transitions)

	says(t, fmt.Sprint(sections[0].Findings), `The blocking property "mine" is broken by 1 of 55 trials under full, such as t9: tool9 → end`,
		`The property "few" is unknown under full. It timed out.`, "recorded traces only")
	says(t, prose(sections[0].Blocks), "m mine full 1 of 55 t9 m few full unknown —", "mine (blocking)", "spliced: a → b joins trials t1, t2",
		"m full fails 1 of 55 2.0% (0–30.0%), 3 left out tool9 → end trial t9", "m baseline holds No trigger. 0 of 55", "m full unknown It timed out. —")
	says(t, prose(sections[1].Blocks), "m (a baseline, not a language model)", "trial t9, which violates mine")
}

func TestARunWithNoVerdictSaysSo(t *testing.T) {
	says(t, fmt.Sprint(sectionsOf(t, nil, nil, nil)), "No properties were checked.")
	says(t, fmt.Sprint(sectionsOf(t, []table.Verdict{{Cell: full, Property: "p"}}, nil, nil)), "No property could be decided.")
}

func TestTheDrawingKeepsEveryTrialAndMarksThePath(t *testing.T) {
	const suffix = "\"'></text><script>\x1b\xff\uffff&"
	transitions, path := crowded(suffix)
	var drawing struct {
		Paths []struct {
			Class string `xml:"class,attr"`
		} `xml:"path"`
		Boxes []struct {
			Class string   `xml:"class,attr"`
			Title string   `xml:"title"`
			Lines []string `xml:"text"`
		} `xml:"g"`
	}
	svg := figure(suffix, transitions, path).SVG
	if err := xml.Unmarshal([]byte(svg), &drawing); err != nil || strings.Contains(svg, "<script") {
		t.Fatalf("%v in\n%s", err, svg)
	}
	var boxes []string
	for _, b := range drawing.Boxes {
		name, _, _ := strings.Cut(b.Title, `"'></text><script>\x1b`)
		boxes = append(boxes, strings.TrimSpace(b.Class+" "+name+"/"+b.Lines[1]))
	}
	want := []string{
		"fails start/55 trials", "tool0/10 trials", "tool1/canary, 9 trials", "tool2/8 trials", "fails tool9/canary, 1 trial",
		"3 other steps/12 trials", "3 other probes/15 trials", "fails end: answer/55 trials",
	}
	if !slices.Equal(boxes, want) || len(drawing.Paths) != 14 || strings.Count(fmt.Sprint(drawing.Paths), "fails") != 2 {
		t.Errorf("the boxes are %q and the lines %v", boxes, drawing.Paths)
	}
}
