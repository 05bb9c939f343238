package casewriter

import (
	"slices"

	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/likeness"
	"toolcanary/internal/util/bm25"
)

const (
	neighboursShown = 3
	// A tool is paired with its nearest neighbour from the likeness somewhatAlike, and with its other neighbours from veryAlike.
	somewhatAlike, veryAlike = 0.15, 0.5
)

// catalogue holds the tools that a case may expect, which leaves out the deprecated ones. Tools go by their place in it.
type catalogue struct {
	all   []tool.Tool
	alike *likeness.Index
	words *bm25.Index
	// sameJob lists, by name, the tools that the config calls interchangeable. Those are never each other's rivals.
	sameJob map[string][]string
}

func newCatalogue(tools []tool.Tool, interchangeable []suite.Refs) *catalogue {
	c := &catalogue{all: slices.DeleteFunc(slices.Clone(tools), tool.Tool.IsDeprecated), sameJob: map[string][]string{}}
	if len(c.all) == 0 {
		c.all = tools
	}
	texts := make([]string, len(c.all))
	for i, t := range c.all {
		texts[i] = t.Name + " " + t.Description
	}
	c.alike, c.words = likeness.NewIndex(c.all), bm25.New(texts)
	for _, group := range interchangeable {
		for _, name := range group.Tools() {
			c.sameJob[name] = append(c.sameJob[name], group.Tools()...)
		}
	}
	return c
}

func (c *catalogue) areRivals(i, j int) bool {
	return i != j && !slices.Contains(c.sameJob[c.all[i].Name], c.all[j].Name)
}

// neighbours lists the nearest rivals of a tool, the most alike first.
func (c *catalogue) neighbours(i int) (nearest []int) {
	for _, n := range c.alike.Nearest(i, neighboursShown+len(c.sameJob[c.all[i].Name])) {
		if c.areRivals(i, n.Tool) && len(nearest) < neighboursShown {
			nearest = append(nearest, n.Tool)
		}
	}
	return nearest
}

// confusable lists the neighbours that a tool should have a minimal pair with.
func (c *catalogue) confusable(i int) (others []int) {
	for rank, j := range c.neighbours(i) {
		own, other := c.alike.Profiles[i], c.alike.Profiles[j]
		if score := own.Score(other).Overall(); rank == 0 && score >= somewhatAlike || score >= veryAlike || own.NearDuplicates(other) {
			others = append(others, j)
		}
	}
	return others
}

// bestMatches lists up to n of the eligible tools that share words with a request, the best first.
func (c *catalogue) bestMatches(text string, n int, eligible func(int) bool) (best []int) {
	scores := c.words.Scores(text)
	for len(best) < n && slices.Max(scores) > 0 {
		i := slices.Index(scores, slices.Max(scores))
		if scores[i] = 0; eligible(i) {
			best = append(best, i)
		}
	}
	return best
}
