package plan

import (
	"cmp"
	"strings"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/suite"
)

// SystemPrompt is the system prompt of a case, with the servers' instructions. "" means that none is sent.
func (s *Setup) SystemPrompt(c *suite.Case) string {
	switch system := cmp.Or(c.System, s.System); {
	case strings.Contains(system, s.Instructions): // as a prompt taken from a log may
		return system
	case system == "":
		return s.Instructions
	default:
		return system + "\n\n" + s.Instructions
	}
}

// SystemPromptOf is a trial's system prompt: its case's, with what its arm adds.
func (s *Setup) SystemPromptOf(key event.Key) string {
	system := s.SystemPrompt(s.cases[key.CaseID])
	if config.Arm(key.Arm) == config.Verify {
		return strings.TrimSpace(system + "\n\n" + s.VerifyInstruction)
	}
	return system
}

// WithoutInstructions is a system prompt for an MCP client, which gets the instructions in its handshake.
func (s *Setup) WithoutInstructions(system string) string {
	if s.Instructions == "" {
		return system
	}
	return strings.TrimSpace(strings.Replace("\n\n"+system, "\n\n"+s.Instructions, "", 1))
}
