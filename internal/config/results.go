package config

import "toolcanary/internal/util/tree"

// Results says where the result of a call comes from when its case has none and its tool is not live.
type Results struct {
	// Recorded lists runs and logs whose calls are answered again as they were.
	Recorded []string `json:"recorded,omitempty"`
	// Scrub is false to leave personal data in recorded results. Credentials are masked in any case.
	Scrub *bool `json:"scrub,omitempty"`
	// Writer is the model that writes results into the pool. Nil leaves them to rules.
	Writer *Model `json:"writer,omitempty"`
}

// Scrubs is Scrub or its default.
func (r Results) Scrubs() bool { return r.Scrub == nil || *r.Scrub }

func (c *Config) resolveResults(root *tree.Node) error {
	node := root.Get("results")
	if c.Suite != "" && (c.Results.Recorded != nil || c.Results.Writer != nil) {
		return node.Pos.Fault("the bundled suite's tools answer from a world of their own", "Remove results, or give your own tools and cases in place of suite.")
	}
	for i, path := range c.Results.Recorded {
		if path == "" || path == "-" {
			return node.Get("recorded").Elements()[i].Pos.Fault("this names no run and no log", "Give the path of a run, or of a log file.")
		}
	}
	if c.Results.Writer == nil {
		return nil
	}
	return c.Results.Writer.resolveHelper(node.Get("writer"), "write results", "Give writer a url and a model, or remove it to make results up by rule.")
}
