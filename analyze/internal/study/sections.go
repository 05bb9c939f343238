package study

import (
	"slices"
	"strings"

	"toolcanary/analyze/internal/figure"
	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/config"
	"toolcanary/internal/rundir"
)

// part is what stands under one heading. The folded exhibits are the detail behind the others.
type part struct {
	heading       string
	shown, folded []Exhibit
}

// topic is a section whose blocks are still exhibits.
type topic struct {
	page.Section
	parts []part
}

func (s *Study) topics() (topics []topic) {
	if s.main != "" {
		topics = append(topics, topic{page.Section{ID: "benchmark", Title: "The canary benchmark", Findings: s.findings(), Blocks: []page.Block{
			page.Text("Tables and figures are numbered as in the canary paper (arXiv 2608.04719), and hold this run's results. CSR is the share of a trial's calls that went to canaries."),
		}}, []part{
			{"Susceptibility", []Exhibit{s.csrFigure(), s.resultsTable("table-1", config.Declared), s.difficultyFigure()},
				[]Exhibit{s.modelTestTable(), s.difficultyTable(), s.groupTable()}},
			{"Types of canary", []Exhibit{s.heatmap(), s.profiles(), s.typeTable(), s.exampleTable()}, []Exhibit{s.typeTestTable()}},
			{"Task success", []Exhibit{s.dropFigure(), s.outcomeFigure()}, []Exhibit{s.dropTable(), s.correlationTable(), s.outcomeTable()}},
			{"More canaries, and subtler ones", []Exhibit{s.resultsTable("table-3", config.Full), s.subtletyFigure()},
				[]Exhibit{s.contrastTable(density, "Full less declared."), s.contrastTable(subtlety, "Subtle less declared.")}},
			{"Set-up and stability", []Exhibit{s.modelTable()}, []Exhibit{s.spreadTable(), s.passTable()}},
		}})
	}
	if advice := s.contrastTable(string(config.Verify), "With the advice to verify, less without it."); advice.Table != nil {
		topics = append(topics, topic{page.Section{ID: "verify-arm", Title: "Does the advice to verify help?", Findings: s.adviceFindings(), Blocks: []page.Block{
			page.Text("The verify arm tells the agent to check each result and to backtrack. It cannot undo a canary call, so look for its effect in recovery and task success. " +
				"Extra calls to real tools lower CSR by themselves; the share of trapped trials is free of that."),
		}}, []part{{shown: []Exhibit{advice}}}})
	}
	if s.BesidePaper && s.main != "" {
		topics = append(topics, topic{page.Section{ID: "beside-paper", Title: "Beside the paper's figures", Blocks: []page.Block{page.Caveat(differentTasks)}},
			[]part{{shown: []Exhibit{s.paperTable(), s.pooledPaperTable(), s.settingsTable()}}}})
	}
	return topics
}

// Exhibits lists every table and figure, in the order of the report.
func (s *Study) Exhibits() (all []Exhibit) {
	for _, t := range s.topics() {
		for _, p := range t.parts {
			all = slices.Concat(all, p.shown, p.folded)
		}
	}
	return all
}

// Sections describes the results for the report. A run that has none gets no section.
func Sections(dir *rundir.Dir) (sections []page.Section, err error) {
	s, err := Load(dir)
	if err != nil {
		return nil, err
	}
	for _, t := range s.topics() {
		for _, p := range t.parts {
			t.Blocks = append(t.Blocks, p.blocks()...)
		}
		sections = append(sections, t.Section)
	}
	return sections, nil
}

// restated are the exhibits whose rates the report's own sections have shown by then.
var restated = []string{"figure-2", "table-1", "figure-5", "figure-6", "table-2", "table-3"}

func (p part) blocks() (blocks []page.Block) {
	if p.heading != "" {
		blocks = append(blocks, page.Heading(p.heading))
	}
	var titles []string
	var again []page.Block
	for _, e := range p.shown {
		if slices.Contains(restated, e.Name) && e.Missing == "" {
			titles, again = append(titles, e.Title()), append(again, e.block())
		} else {
			blocks = append(blocks, e.block())
		}
	}
	if again != nil {
		blocks = append(blocks, page.Fold{Summary: strings.Join(titles, ", ") + ": the rates above, in the paper's form", Blocks: again})
	}
	details := page.Fold{Summary: "The statistics"}
	for _, e := range rowset.Where(p.folded, func(e Exhibit) bool { return e.Missing == "" }) {
		details.Blocks = append(details.Blocks, e.block())
	}
	if details.Blocks != nil {
		blocks = append(blocks, details)
	}
	return blocks
}

func (e Exhibit) block() page.Block {
	switch {
	case e.Table != nil:
		return *e.Table
	case e.Chart != nil:
		return page.Figure{Caption: e.Caption, SVG: figure.InlineSVG(e.Chart, e.Caption)}
	}
	return page.Text(e.Missing)
}
