package plan

import "strings"

// withInstructions puts the servers' instructions after a system prompt, unless it quotes them already, as one taken from a log may.
func (s *Setup) withInstructions(system string) string {
	switch {
	case strings.Contains(system, s.Instructions):
		return system
	case system == "":
		return s.Instructions
	}
	return system + "\n\n" + s.Instructions
}

// WithoutInstructions is a system prompt for an MCP client, which gets the instructions in its handshake.
func (s *Setup) WithoutInstructions(system string) string {
	if s.Instructions == "" {
		return system
	}
	return strings.TrimSpace(strings.Replace("\n\n"+system, "\n\n"+s.Instructions, "", 1))
}
