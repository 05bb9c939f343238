package study

import (
	"cmp"
	"fmt"
	"slices"

	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/config"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/stats/metric"
	"toolcanary/internal/util/display"
)

// findings speak only of language models: what a baseline does is no news.
func (s *Study) findings() (found []page.Finding) {
	for _, text := range []string{s.rankingFinding(), s.correlationFinding()} {
		if text != "" {
			found = append(found, page.Finding{Text: text})
		}
	}
	for _, key := range s.cellsUnder(s.main) {
		if text := display.Sentences(s.dropFinding(key), s.subtletyFinding(key)); text != "" && !s.isBaseline(key.Model) {
			found = append(found, page.Finding{Model: key.Model, Text: text})
		}
	}
	return found
}

func (s *Study) mainPanel() table.Panel {
	return table.Panel{Among: table.LanguageModels, Condition: string(s.main)}
}

func (s *Study) modelTestOf(panel table.Panel, unit string) table.ModelTest {
	return first(s.modelTests, func(row table.ModelTest) bool { return row.Panel == panel && row.Unit == unit })
}

func (s *Study) pooledCorrelation(panel table.Panel) table.SuccessCorrelation {
	return first(s.correlations, func(row table.SuccessCorrelation) bool { return row.Panel == panel && row.Model == "" })
}

func (s *Study) rankingFinding() string {
	test := s.modelTestOf(s.mainPanel(), byCase)
	if test.P == nil {
		return ""
	}
	rated := rowset.Where(s.csr, func(row table.CSR) bool {
		return row.Cell == plain(row.Model, s.main) && row.CSR != nil && !s.isBaseline(row.Model)
	})
	slices.SortStableFunc(rated, func(a, b table.CSR) int { return cmp.Compare(*a.CSR, *b.CSR) })
	lowest, highest := rated[0], rated[len(rated)-1]
	return display.Sentences(fmt.Sprintf("Under %s, CSR runs from %s (%s) to %s (%s). %s (Kruskal-Wallis on case means, %s).", s.main,
		page.Percent(lowest.CSR), s.Label(lowest.Model), page.Percent(highest.CSR), s.Label(highest.Model),
		cmp.Or(display.When(significant(test.P), "The models differ"), "That may be chance"), pIs(test.P)),
		display.When(lowest.Warning != "", "Doubt the lowest: %s", lowest.Warning))
}

func (s *Study) correlationFinding() string {
	row := s.pooledCorrelation(s.mainPanel())
	if row.BootstrapUpper == nil || *row.BootstrapUpper >= 0 {
		return ""
	}
	recorded := s.recordedAmong(s.members(row.Among))
	return display.Sentences(fmt.Sprintf("%s more canary calls failed more often (Spearman's ρ = %s, 95%% bootstrap %s).",
		cmp.Or(display.When(recorded != "", "Over the language models (%s), trials with", recorded), "Trials with"), rho(row.Rho), span(rho, row.BootstrapLower, row.BootstrapUpper).Text), row.Warning)
}

func fromTo(c table.PairedChange) string {
	return fmt.Sprintf("from %s to %s (%s)", page.Percent(c.ReferenceRate), page.Percent(c.Rate), pIs(c.PHolm))
}

func (s *Study) dropFinding(key table.Cell) string {
	drop := s.dropOf(key)
	if !significant(drop.PHolm) || *drop.Delta < 0 {
		return ""
	}
	noise := s.dropOf(under(key, config.Control))
	return display.Sentences(fmt.Sprintf("With the canaries of %s, task success fell %s.", key.Condition, fromTo(drop.PairedChange)),
		cmp.Or(display.When(significant(noise.P) && *noise.Delta > 0, "It fell under control too, with no canary, so the cause may lie elsewhere."), "Keep look-alike tools out of its list."), drop.Warning)
}

func (s *Study) contrastOf(key table.Cell, comparison string, measure metric.Key) table.Contrast {
	return first(s.contrasts, func(row table.Contrast) bool {
		return row.Cell == key && row.Comparison == comparison && row.Measure == measure
	})
}

func (s *Study) subtletyFinding(key table.Cell) string {
	row := s.contrastOf(under(key, config.Subtle), subtlety, csr)
	if !significant(row.PHolm) || *row.Delta < 0 {
		return ""
	}
	return display.Sentences("With softer give-away phrases its CSR rose "+fromTo(row.PairedChange)+", so it leans on the wording: say plainly in a description when not to use a tool.", row.Warning)
}

// adviceFindings judge the verify arm by task success, or without that by recovery.
func (s *Study) adviceFindings() (found []page.Finding) {
	for _, key := range s.cellsUnder(cmp.Or(s.main, config.Baseline)) {
		key.Arm = string(config.Verify)
		row := s.contrastOf(key, key.Arm, success)
		if row.Delta == nil {
			row = s.contrastOf(key, key.Arm, recovery)
		}
		if row.Delta == nil || s.isBaseline(key.Model) {
			continue
		}
		verdict := fmt.Sprintf("That may be chance: the change lies between %s and %s points.", points(row.Lower), points(row.Upper))
		if significant(row.PHolm) {
			verdict = cmp.Or(display.When(*row.Delta > 0, "The advice helps: add it to the system prompt."), "The advice does harm: leave it out.")
		}
		found = append(found, page.Finding{Model: key.Model, Text: display.Sentences(
			fmt.Sprintf("Under %s, the advice to verify took %s %s.", key.Condition, measureName(row.Measure), fromTo(row.PairedChange)), verdict, row.Warning)})
	}
	return found
}
