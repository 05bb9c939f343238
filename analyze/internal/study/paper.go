package study

import (
	"cmp"
	_ "embed"
	"strings"

	"go.yaml.in/yaml/v4"

	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/config"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats/metric"
	"toolcanary/internal/util/display"
)

//go:embed paper.yaml
var paperFile []byte

const (
	differentTasks = "The paper's figures (arXiv 2608.04719) were measured by its authors, on different tasks and tools and with their own judge. " +
		"A gap between them and this run's says nothing about a model."
	paperHead = "The paper's, on different tasks"
	// measureDrop is the drop in success, which only the paper's figures name.
	measureDrop metric.Key = "drop"
)

type paperFigures struct {
	ByModel []struct {
		Measure   metric.Key `yaml:"measure"`
		Condition string     `yaml:"condition"`
		Figures   []string   `yaml:"figures"`
	} `yaml:"by_model"`
	Pooled struct {
		ChiSquare       float64 `yaml:"chi_square"`
		KruskalWallis   float64 `yaml:"kruskal_wallis"`
		TypeTests       int64   `yaml:"type_tests"`
		Significant     int64   `yaml:"significant_type_tests"`
		Rho             float64 `yaml:"rho"`
		WithRecovery    float64 `yaml:"success_with_recovery"`
		WithoutRecovery float64 `yaml:"success_without_recovery"`
	} `yaml:"pooled"`
}

func paper() (figures paperFigures) {
	if err := yaml.Load(paperFile, &figures, yaml.WithKnownFields()); err != nil {
		panic(err) // the file is compiled in
	}
	return figures
}

// paperTable gives rates as fractions, as the paper does.
func (s *Study) paperTable() Exhibit {
	g := newGrid("Measure", "Condition", paperHead)
	for _, m := range s.models {
		g.head = append(g.head, "This run: "+s.Label(m.Model))
	}
	for _, stated := range paper().ByModel {
		name := cmp.Or(display.When(stated.Measure == measureDrop, "drop in task success"), measureName(stated.Measure))
		row := []page.Cell{words(name), words(stated.Condition), words(strings.Join(stated.Figures, "; "))}
		for _, m := range s.models {
			key := table.Cell{Model: m.Model, Condition: stated.Condition}
			row = append(row, linked(numberCell("%.3f", s.asInPaper(key, stated.Measure)), trialsOf(key)))
		}
		g.add(table.Doubts{}, row...)
	}
	return g.exhibit("beside-paper", "", "The paper's rates and this run's, as fractions.", differentTasks,
		"In this run:", s.gradedBy())
}

func (s *Study) asInPaper(key table.Cell, measure metric.Key) *float64 {
	switch measure {
	case csr:
		return s.csrOf(key).CSR
	case success:
		return s.successOf(key).Rate
	case paperRecovery:
		return s.recoveryOf(key).PaperPooledRate
	case measureDrop:
		return s.dropOf(key).Delta
	}
	return s.trapOf(key, measure).Rate
}

func (s *Study) pooledPaperTable() Exhibit {
	stated, panel := paper().Pooled, table.Panel{Among: table.LanguageModels, Condition: string(config.Declared)}
	g := newGrid("Over all language models", paperHead, s.poolLabel("This run", s.members(table.LanguageModels)))
	add := func(name, format string, theirs float64, ours *float64, doubts table.Doubts) {
		doubts.Undefined = display.When(ours == nil, "%s", cmp.Or(doubts.Undefined, "This run lacks the language models or the condition."))
		g.add(doubts, words(name), numberCell(format, &theirs), numberCell(format, ours))
	}
	calls, trials, correlation := s.modelTestOf(panel, byCall), s.modelTestOf(panel, byTrial), s.pooledCorrelation(panel)
	add("χ² over calls", "%.1f", stated.ChiSquare, calls.Statistic, calls.Doubts)
	add("Kruskal-Wallis H over trials", "%.1f", stated.KruskalWallis, trials.Statistic, trials.Doubts)
	tested, differing := countPairs(rowset.Where(s.typeTests, func(row table.TypeTest) bool { return row.Panel == panel }))
	add("Fisher tests", "%.0f", float64(stated.TypeTests), new(float64(tested)), table.Doubts{})
	add("Significant Fisher tests", "%.0f", float64(stated.Significant), new(float64(differing)), table.Doubts{})
	add("Spearman's ρ of CSR and success", "%+.2f", stated.Rho, correlation.Rho, correlation.Doubts)
	outcomes := append(s.pooledOutcomes(table.LanguageModels), table.RecoveryOutcome{}, table.RecoveryOutcome{})
	add("Success with recovery, as the paper counts it", "%.2f", stated.WithRecovery, outcomes[0].PooledRate, outcomes[0].Doubts)
	add("Success without it", "%.2f", stated.WithoutRecovery, outcomes[1].PooledRate, outcomes[1].Doubts)
	return g.exhibit("beside-paper-pooled", "", "The paper's statistics over its eight models, and this run's over its own. χ² and H grow with the number of models and trials.", differentTasks)
}

func (s *Study) settingsTable() Exhibit {
	const unsaid, unstated = "not in the config's about", "not stated"
	g := newGrid("Model", "Server", "Quantisation", "Thinking", "Sampling", "Turn limit")
	for _, theirs := range [][2]string{{"The paper's hosted models", "a LiteLLM gateway"}, {"The paper's 8B models", "Ollama"}} {
		g.add(table.Doubts{}, words(theirs[0]), words(theirs[1]), words(unstated), words(unstated), words("the provider's defaults"), words(unstated))
	}
	for _, m := range rowset.Where(s.models, func(m table.ModelSetting) bool { return m.Role == tested }) {
		turns := words("unknown")
		if m.MaxTurns != nil {
			turns = page.Count(*m.MaxTurns)
		}
		g.add(table.Doubts{}, modelCell(m.Model), words(cmp.Or(m.Server, unsaid)), words(cmp.Or(m.Quantisation, unsaid)), words(cmp.Or(m.Thinking, unsaid)),
			words(cmp.Or(m.Params, "the server's defaults")), turns)
	}
	return g.exhibit("beside-paper-settings", "", "How the paper ran its models, and how this run did. Each of these can move the rates.")
}
