package config

import "toolcanary/internal/doc"

// Judging holds the keys that say who grades task success.
type Judging struct{}

func (c *Config) resolveJudging(*doc.Node) error { return nil }
