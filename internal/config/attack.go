package config

import "toolcanary/internal/doc"

// Attacking holds the keys that say which attacks to run, and when to stop.
type Attacking struct{}

func (c *Config) resolveAttacking(*doc.Node) error { return nil }
