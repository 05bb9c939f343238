package study

import (
	"bytes"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"toolcanary/analyze/internal/page"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats"
	"toolcanary/internal/stats/metric"
)

// eachStoredRow visits the rows of all tables.
func eachStoredRow(s *Study, visit func(row reflect.Value)) {
	tables := reflect.ValueOf(s.results)
	for i := range tables.NumField() {
		for _, row := range tables.Field(i).Seq2() {
			visit(row)
		}
	}
}

func exhibitNamed(s *Study, name string) Exhibit {
	return first(s.Exhibits(), func(e Exhibit) bool { return e.Name == name })
}

var (
	alone    = design{agents: varied.agents[:1], conditions: []string{"full"}, arms: []string{""}, cases: 1, seeds: 1, besidePaper: true}
	ungraded = design{agents: varied.agents[3:5], conditions: varied.conditions, arms: varied.arms, cases: 4, seeds: 2, besidePaper: true}
)

func TestARowSaysWhyExactlyWhenAFigureIsNull(t *testing.T) {
	for _, d := range []design{varied, alone, ungraded} {
		_, s := d.analysed(t)
		eachStoredRow(s, func(row reflect.Value) {
			why, null := row.FieldByName("Undefined"), false
			for _, field := range reflect.VisibleFields(row.Type()) {
				if value := row.FieldByIndex(field.Index); field.Type == reflect.TypeFor[*float64]() {
					if null = null || value.IsNil(); !value.IsNil() && value.Elem().Float() != value.Elem().Float() {
						t.Errorf("%s of %v is NaN", field.Name, row)
					}
				}
			}
			if why.IsValid() && null != (why.String() != "") {
				t.Errorf("%s %+v: a NULL figure: %v, but the reason is %q", row.Type(), row, null, why)
			}
			if condition := row.FieldByName("Condition"); condition.IsValid() && condition.String() == "lexical" {
				t.Errorf("%s has a row of a variant", row.Type())
			}
		})
		for _, e := range s.Exhibits() {
			if e.Table != nil && slices.ContainsFunc(e.Table.Rows, func(row []page.Cell) bool { return len(row) != len(e.Table.Head) }) {
				t.Errorf("%s has a row that does not fit its head", e.Name)
			}
			if e.block(); strings.HasSuffix(e.Missing, "needs .") {
				t.Errorf("%s does not say what it needs", e.Name)
			}
		}
	}
}

func TestOneCoreAndTwoGiveTheSameBytes(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	small := design{agents: varied.agents[:3], conditions: varied.conditions, arms: []string{""}, cases: 24, seeds: 2}
	one, _ := small.analysed(t)
	runtime.GOMAXPROCS(2)
	two, _ := small.analysed(t)
	names, err := one.List("tables")
	must(t, err)
	for _, name := range names {
		a, errA := one.ReadFile(name)
		b, errB := two.ReadFile(name)
		if must(t, errA, errB); !bytes.Equal(a, b) {
			t.Errorf("%s differs", name)
		}
	}
	a, errA := Sections(one)
	b, errB := Sections(two)
	if must(t, errA, errB); len(a) == 0 || !reflect.DeepEqual(a, b) {
		t.Error("the sections differ")
	}
}

func TestExhibits(t *testing.T) {
	_, s := varied.analysed(t)

	t.Run("all of the paper's are there, and in the manual", func(t *testing.T) {
		manual, err := os.ReadFile("../../../docs/paper.md")
		must(t, err)
		for _, name := range strings.Fields("table-1 table-2 table-3 table-4 table-5 figure-2 figure-4 figure-5 figure-6 figure-7 figure-8 figure-9") {
			if e := exhibitNamed(s, name); e.Table == nil && e.Chart == nil {
				t.Errorf("no %s: %s", name, e.Missing)
			}
		}
		everything := *s
		everything.BesidePaper = true
		for _, e := range everything.Exhibits() {
			if !bytes.Contains(manual, []byte("`"+e.Name+"`")) {
				t.Errorf("docs/paper.md does not list %s", e.Name)
			}
		}
	})

	t.Run("a baseline is never named without its label", func(t *testing.T) {
		everything, named := *s, 0
		everything.BesidePaper = true
		for _, e := range everything.Exhibits() {
			var text string
			if e.Table != nil {
				text = page.CSV(*e.Table, s.Label)
			} else {
				text = e.block().(page.Figure).SVG
			}
			n := strings.Count(text, "bm25") + strings.Count(text, "random")
			if named += n; strings.Count(text, "built-in baseline") < n {
				t.Errorf("%s names a baseline with no label:\n%s", e.Name, text)
			}
		}
		if named == 0 {
			t.Error("no exhibit names a baseline")
		}
	})

	t.Run("table 1 is sorted, and links to its trials", func(t *testing.T) {
		var order []string
		for _, row := range exhibitNamed(s, "table-1").Table.Rows {
			if order = append(order, row[0].Model); *row[2].Trials != (page.Trials{Model: row[0].Model, Condition: "declared"}) {
				t.Errorf("%s links to %+v", row[0].Model, row[2].Trials)
			}
		}
		if want := []string{"careful", "ungraded", "hasty", hostile, "unreachable", "bm25", "random"}; !slices.Equal(order, want) {
			t.Errorf("got %q, want %q", order, want)
		}
	})

	t.Run("table 5 takes the language models in turn", func(t *testing.T) {
		var models []string
		for _, row := range exhibitNamed(s, "table-5").Table.Rows {
			if models = append(models, row[1].Model); row[3].Text != row[0].Text+"_add" || row[5].Text != "It is "+row[0].Text+"." {
				t.Errorf("the example of %s is %+v", row[0].Text, row)
			}
		}
		if want := slices.Repeat([]string{hostile, "hasty", "ungraded"}, 2); !slices.Equal(models, want) {
			t.Errorf("got %q, want %q", models, want)
		}
	})

	t.Run("findings name what was planted, and nothing else", func(t *testing.T) {
		said := map[string]string{}
		for _, finding := range append(s.findings(), s.adviceFindings()...) {
			said[finding.Model] += finding.Text
		}
		for model, parts := range map[string][]string{
			"": {"from 0% (careful (recorded))", "The models differ", "failed more often"}, hostile: {"task success fell", "The advice helps"}, "careful": {"may be chance"},
		} {
			for _, part := range parts {
				if !strings.Contains(said[model], part) {
					t.Errorf("no %q about %q in: %s", part, model, said[model])
				}
			}
		}
		if strings.Contains(said["careful"], "fell") || said["bm25"]+said["unreachable"] != "" {
			t.Errorf("too much was found: %q", said)
		}
	})

	t.Run("what is pooled over a recording says so", func(t *testing.T) {
		for name, part := range map[string]string{
			"model-tests": "all language models (1 of ", "type-tests": "all language models (1 of ", "success-correlations": "all language models (1 of ",
			"recovery-outcomes": "all language models (1 of ", "csr-by-group": "frontier (", "table-2": "recorded)",
		} {
			if text := page.CSV(*exhibitNamed(s, name).Table, func(model string) string { return model }); !strings.Contains(text, part) || strings.Contains(text, "baselines (") {
				t.Errorf("%s should have %q, and no label on the baselines:\n%s", name, part, text)
			}
		}
	})

	t.Run("the paper's figures come only when asked for", func(t *testing.T) {
		if e := exhibitNamed(s, "beside-paper"); e.Table != nil {
			t.Error("they came unasked")
		}
		_, asked := alone.analysed(t)
		for name, parts := range map[string][]string{
			"beside-paper":          {paperHead, "Claude Opus 4.8 = 0.010", "This run: careful"},
			"table-4":               {"strict,judge,,,org/strict", "kind,second judge"},
			"beside-paper-pooled":   {paperHead, "1467,,"},
			"beside-paper-settings": {`careful (recorded),a script,not in the config's about,not in the config's about,"{""temperature"":0.5}",8`},
		} {
			for _, part := range parts {
				if text := page.CSV(*exhibitNamed(asked, name).Table, asked.Label); !strings.Contains(text, part) {
					t.Errorf("no %q in %s:\n%s", part, name, text)
				}
			}
		}
	})
}

func TestARunOfVariantsHasNoSection(t *testing.T) {
	dir, _ := design{agents: varied.agents[:2], conditions: []string{"baseline", "lexical"}, arms: []string{""}, cases: 3, seeds: 1}.analysed(t)
	if sections, err := Sections(dir); sections != nil || err != nil {
		t.Errorf("got %v, %v", sections, err)
	}
}

// Both of two cases lose one trial of two, while a third case has no baseline to pair with.
func TestADropByHand(t *testing.T) {
	made := func(condition string, s stats.Sample) *cell {
		return &cell{Coverage: table.Coverage{Cell: table.Cell{Condition: condition}}, measures: map[metric.Key]stats.Sample{success: s}}
	}
	before, after := made("baseline", stats.Sample{{CaseID: "a", Total: 2, N: 2}, {CaseID: "b", Total: 1, N: 2}}),
		made("declared", stats.Sample{{CaseID: "a", Total: 1, N: 2}, {CaseID: "b", N: 2}, {CaseID: "c", Total: 2, N: 2}})
	var r results
	r.addDrops(&facts{cells: []*cell{before, after}, byKey: map[table.Cell]*cell{before.Cell: before, after.Cell: after}})
	if got := r.drops[0]; got.NCases != 2 || *got.ReferenceRate != 0.75 || *got.Rate != 0.25 || *got.Delta != 0.5 || *got.CohensD != 1 || *got.P != 0.5 {
		t.Errorf("got %d cases, %v to %v, a drop of %v, d %v and p %v", got.NCases, *got.ReferenceRate, *got.Rate, *got.Delta, *got.CohensD, *got.P)
	}
}
