package config

import (
	"cmp"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"toolcanary/internal/suite/scrub"
	"toolcanary/internal/util/tree"
)

// Briefing is one thing that an agent is told of each trial: in a variable, and in place of an argument if its command has that.
type Briefing struct{ Variable, Placeholder string }

// The things that an agent is told.
var (
	AgentPrompt   = Briefing{"AGENT_PROMPT", "{prompt}"}
	AgentSystem   = Briefing{"AGENT_SYSTEM", "{system}"}
	AgentMessages = Briefing{"AGENT_MESSAGES", "{messages}"}
	AgentURL      = Briefing{"MCP_URL", "{mcp_url}"}
	AgentServers  = Briefing{"MCP_CONFIG", "{mcp_config}"}

	briefings = []Briefing{AgentPrompt, AgentSystem, AgentMessages, AgentURL, AgentServers}
)

// ToolsOverMCP is how an agent gets its tools. It is not the user's to choose.
const ToolsOverMCP ToolsAs = "mcp"

// Command is the program of a user's agent, and its arguments.
type Command []string

// UnmarshalNode explains the two slips that YAML invites.
func (c *Command) UnmarshalNode(n *tree.Node) error {
	if !n.Is(tree.List) || len(n.Items) == 0 {
		return n.Pos.Fault("command must be a list: the program, then each argument", "Write command: [python3, agent.py]. No shell reads it.")
	}
	for _, word := range n.Items {
		if word.Is(tree.Object) {
			return word.Pos.Fault("this word of command is a mapping", `Put a placeholder in quotes, as in "{prompt}".`)
		}
	}
	return tree.Decode(n, (*[]string)(c))
}

// Expand fills in each ${VARIABLE}. It also returns the keys among their values.
func (c Command) Expand(at tree.Pos) (words, keys []string, err error) {
	expanded, keys, err := Server{Command: c, At: at}.Expand()
	return expanded.Command, keys, err
}

// Credentials returns those that are written out in the command.
func (c Command) Credentials() []string { return scrub.Credentials(strings.Join(c, " ")) }

// checkCredentials refuses one, since the command is stored with the run and is part of each trial's fingerprint.
func (c Command) checkCredentials(at tree.Pos) error {
	for i := range c {
		if c[:i+1].Credentials() != nil {
			return at.Fault(fmt.Sprintf("word %d of command holds a key", i+1), variableFix)
		}
	}
	return nil
}

// IsAgent reports whether the model is a user's program, which is started for each trial.
func (m Model) IsAgent() bool { return m.Command != nil }

func (m *Model) resolveAgent(node *tree.Node) error {
	if m.Name == "" {
		return node.Pos.Fault("a model with a command needs a name", "Write {name: my-agent, command: [python3, agent.py]}.")
	}
	if !reflect.DeepEqual(*m, Model{Name: m.Name, Command: m.Command, Dir: m.Dir, Model: m.Model, Concurrency: m.Concurrency,
		TimeoutSeconds: m.TimeoutSeconds, MaxTools: m.MaxTools, Measure: m.Measure, About: m.About}) {
		return node.Pos.Fault(fmt.Sprintf("the agent %q takes only name, command, dir, model, concurrency, timeout_seconds, max_tools and about", m.Name),
			"Remove its other keys: the agent talks to its own model.")
	}
	m.Model, m.ToolsAs = cmp.Or(m.Model, m.Name), ToolsOverMCP
	m.Concurrency, m.TimeoutSeconds = cmp.Or(m.Concurrency, defaultConcurrency), cmp.Or(m.TimeoutSeconds, defaultTimeoutSeconds)
	at := node.PosOf("command")
	return cmp.Or(Server{Command: m.Command, At: at}.check(), m.Command.checkCredentials(at), m.Command.checkPlaceholders(at), m.Command.checkVariables(at), checkLimits(node))
}

// checkPlaceholders keeps a case's text from becoming part of a command.
func (c Command) checkPlaceholders(at tree.Pos) error {
	const fix = "Give it as an argument of its own, or read the prompt from stdin or from AGENT_PROMPT."
	for i, word := range c {
		for _, told := range briefings {
			switch placeholder := told.Placeholder; {
			case word != placeholder && strings.Contains(strings.ReplaceAll(word, "$"+placeholder, ""), placeholder):
				return at.Fault(fmt.Sprintf("%s is only a part of word %d of command", placeholder, i+1), fix)
			case word == placeholder && (i == 0 || i > 1 && runsItsArgument(c[:i])):
				return at.Fault(placeholder+" stands where it would be run as a program", fix)
			case word == placeholder && (told == AgentPrompt || told == AgentSystem) && filepath.Base(c[0]) == "ssh":
				return at.Fault("ssh would hand "+placeholder+" to a shell", "Have the agent read the prompt from stdin, which ssh passes on.")
			}
		}
	}
	return nil
}

// runsItsArgument knows the usual ways to hand code to a shell or an interpreter.
func runsItsArgument(before []string) bool {
	// A flag is the interpreter's own only if no script stands between them.
	takesCode := false
	for _, word := range slices.Backward(before) {
		if !strings.HasPrefix(word, "-") {
			return takesCode && slices.Contains([]string{"sh", "bash", "dash", "zsh", "ksh", "fish", "python", "node", "perl", "ruby"},
				strings.TrimRight(filepath.Base(word), "0123456789."))
		}
		takesCode = takesCode || word == "-e" || word == "--eval" || !strings.HasPrefix(word, "--") && strings.HasSuffix(word, "c")
	}
	return false
}

// checkVariables refuses the variables that each trial sets, since a ${VARIABLE} is filled in before any trial.
func (c Command) checkVariables(at tree.Pos) error {
	for _, use := range variableUse.FindAllStringSubmatch(strings.Join(c, " "), -1) {
		if i := slices.IndexFunc(briefings, func(b Briefing) bool { return b.Variable == use[1] }); i >= 0 {
			return at.Fault(use[0]+" would be filled in before the trial sets it",
				fmt.Sprintf(`Give %q as an argument of its own, or write "$%s" with no braces in a shell's script.`, briefings[i].Placeholder, use[1]))
		}
	}
	return nil
}
