// Package verb knows what the verb of a tool does to the world.
package verb

import "toolcanary/internal/tool"

// Mutates reports whether a call to t may change something.
func Mutates(t tool.Tool) bool { return t.ReadOnly != nil && !*t.ReadOnly }
