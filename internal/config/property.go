package config

import "toolcanary/internal/doc"

// Verification holds the keys that say what verify checks.
type Verification struct{}

func (c *Config) resolveVerification(*doc.Node) error { return nil }
