package study

import (
	"slices"

	"toolcanary/analyze/internal/figure"
	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/display"
)

// What is pooled over a recorded model says so, as the model itself does.

// recordedAmong is the tag of a pool of models, and "" if none is recorded.
func (s *Study) recordedAmong(models []string) string {
	recorded := len(rowset.Where(s.origins, func(m table.Model) bool { return m.Recorded && slices.Contains(models, m.Model) }))
	if recorded == 1 && len(models) == 1 {
		return "recorded"
	}
	return display.When(recorded > 0, "%d of %d recorded", recorded, len(models))
}

// poolLabel is Label for a pool of models.
func (s *Study) poolLabel(name string, models []string) string {
	tag := s.recordedAmong(models)
	return name + display.When(tag != "", " (%s)", tag)
}

// members are the models of a population that have a trial of the benchmark.
func (s *Study) members(among table.Population) (models []string) {
	for _, m := range s.models {
		if (m.Role == baseline) == (among == table.Baselines) {
			models = append(models, m.Model)
		}
	}
	return models
}

func populationName(among table.Population) string {
	if among == table.Baselines {
		return "all built-in baselines"
	}
	return "all language models"
}

// whoCell names a model, or with none all those of a population.
func (s *Study) whoCell(among table.Population, model string) page.Cell {
	if model != "" {
		return modelCell(model)
	}
	return words(s.poolLabel(populationName(among), s.members(among)))
}

// everyone names a population in a figure.
func (s *Study) everyone(among table.Population) figure.Name {
	members := s.members(among)
	if len(members) == 1 {
		return s.figureName(members[0])
	}
	return figure.Name{Text: populationName(among), Tag: s.recordedAmong(members)}
}
