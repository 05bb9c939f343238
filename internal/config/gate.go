package config

import "toolcanary/internal/doc"

// Gating holds the keys that say when compare and gate fail.
type Gating struct{}

func (c *Config) resolveGating(*doc.Node) error { return nil }
