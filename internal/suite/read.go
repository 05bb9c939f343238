package suite

import (
	"fmt"
	"slices"
	"strings"

	"toolcanary/internal/doc"
	"toolcanary/internal/fault"
	"toolcanary/internal/tool"
)

// FromList reads a list of cases, bare or under "cases", and checks it against the real tools.
func FromList(root *doc.Node, tools []tool.Tool) ([]Case, error) {
	if len(root.Fields) == 1 && doc.Keyword(root.Fields[0].Key) == "cases" {
		root = root.Fields[0].Value
	}
	if root.Kind != doc.List && root.Kind != doc.Object && root.Kind != doc.Null {
		return nil, root.Pos.Fault("no list of cases found", "Write a YAML or JSON list, or JSON lines, of cases with id, prompt and correct.")
	}
	known := newRegistry(tools)
	var cases []Case
	seen := map[string]doc.Pos{}
	for _, node := range root.Elements() {
		var c Case
		if err := doc.Decode(node, &c); err != nil {
			return nil, err
		}
		c.ID = strings.TrimSpace(c.ID)
		if err := checkShape(&c, node); err != nil {
			return nil, err
		}
		if first, twice := seen[c.ID]; twice {
			return nil, node.PosOf("id").Fault(fmt.Sprintf("duplicate case id %q, first given on line %d", c.ID, first.Line), "Give each case its own id.")
		}
		seen[c.ID] = node.PosOf("id")
		if err := known.checkCalls(&c); err != nil {
			return nil, err
		}
		cases = append(cases, c)
	}
	if len(cases) == 0 {
		return nil, root.Pos.Fault("the list of cases is empty", "Add a case with id, prompt and correct.")
	}
	return cases, nil
}

func checkShape(c *Case, node *doc.Node) error {
	switch {
	case c.ID == "":
		return c.At.Fault("this case has no id", "Add one, such as id: list-branches.")
	case strings.TrimSpace(c.Prompt) == "":
		return node.PosOf("prompt").Fault(fmt.Sprintf("case %q has no prompt", c.ID), "Add the user's request as prompt.")
	case len(c.Correct) == 0 && c.Expects(ExpectCall), slices.ContainsFunc(c.Correct, func(s Step) bool { return len(s) == 0 }):
		return node.PosOf("correct").Fault(fmt.Sprintf("case %q has an empty or missing list of correct tools", c.ID),
			"List the tool of each step under correct, or set expect: answer if it needs none.")
	}
	for _, key := range []string{"canaries", "first", "expect"} {
		if list := node.Get(key); list.Is(doc.List) && len(list.Elements()) == 0 {
			return list.Pos.Fault(fmt.Sprintf("case %q has an empty list of %s", c.ID, key), "Add an entry, or remove the key to get its default.")
		}
	}
	for i, declared := range c.Canaries {
		if slices.Index(c.Canaries, declared) < i {
			return node.Get("canaries").Elements()[i].Pos.Fault(fmt.Sprintf("case %q lists the canary type %q twice", c.ID, declared), "List it once.")
		}
	}
	if system := node.Get("system"); system.Is(doc.String) && system.Text == "" {
		return system.Pos.Fault(fmt.Sprintf("case %q has an empty system prompt", c.ID), `Remove the key to use the config's. To send none, set system: "" in the config.`)
	}
	for _, message := range c.Messages {
		if message.Role == "" || message.Content == "" {
			return message.At.Fault("a message needs role and content", "Write {role: user, content: ...} or {role: assistant, content: ...}.")
		}
	}
	for _, canned := range c.Results {
		if (canned.Result == "") == (canned.Error == "") {
			return canned.At.Fault("a canned result needs either result or error", "Give exactly one of the two.")
		}
	}
	return nil
}

type registry struct {
	names []string
	tools map[string]tool.Tool
}

func newRegistry(tools []tool.Tool) registry {
	r := registry{tools: make(map[string]tool.Tool, len(tools))}
	for _, t := range tools {
		r.names, r.tools[t.Name] = append(r.names, t.Name), t
	}
	return r
}

func (r registry) checkCalls(c *Case) error {
	allowed := slices.Concat(c.CorrectCalls(), c.First, c.Neutral)
	named := slices.Concat(allowed, c.Forbidden)
	for _, canned := range c.Results {
		named = append(named, canned.Ref)
	}
	for _, ref := range named {
		if err := r.checkRef(c, ref); err != nil {
			return err
		}
	}
	for _, ref := range allowed {
		if c.Forbidden.Match(ref.Tool, string(ref.Args)) {
			return ref.At.Fault(fmt.Sprintf("case %q both allows and forbids %q", c.ID, ref.Tool), "Remove it from one list, or tell the two apart with args.")
		}
	}
	return nil
}

func (r registry) checkRef(c *Case, ref Ref) error {
	named, known := r.tools[ref.Tool]
	if !known {
		return ref.At.Fault(fmt.Sprintf("case %q names the unknown tool %q", c.ID, ref.Tool), fault.Suggest(ref.Tool, r.names))
	}
	if ref.Args == "" {
		return nil
	}
	args := ref.Args.Node()
	if !args.Is(doc.Object) || len(args.Fields) == 0 {
		return ref.At.Fault("args must map parameters to values", "Write args: {parameter: value}, or leave it out.")
	}
	var parameters []string
	for _, parameter := range named.Parameters() {
		parameters = append(parameters, parameter.Key)
	}
	for _, arg := range args.Fields {
		if !slices.Contains(parameters, arg.Key) {
			fix := "It has no parameters: remove args."
			if parameters != nil {
				fix = fault.Suggest(arg.Key, parameters)
			}
			return ref.At.Fault(fmt.Sprintf("case %q gives %q the unknown parameter %q", c.ID, ref.Tool, arg.Key), fix)
		}
		if fix := unmatchable(arg.Value, named.Schema.Node().Get("properties").Get(arg.Key)); fix != "" {
			return ref.At.Fault(fmt.Sprintf("case %q gives %s of %q the value %s, which no valid call has", c.ID, arg.Key, ref.Tool, arg.Value.Raw()), fix)
		}
	}
	return nil
}

// unmatchable returns the fix for a value that its parameter's schema rules out, and else "".
func unmatchable(value, schema *doc.Node) string {
	if choices := schema.Get("enum"); choices.Is(doc.List) && !slices.ContainsFunc(choices.Items, func(choice *doc.Node) bool { return holds(choice, value) }) {
		words := make([]string, len(choices.Items))
		for i, choice := range choices.Items {
			words[i] = choice.Text
		}
		return fault.Suggest(value.Text, words)
	}
	kind, fits := schema.Get("type").Str(), true
	switch kind {
	case "integer", "number":
		fits = holds(value, &doc.Node{Kind: doc.Number, Text: value.Text})
	case "boolean":
		fits = strings.EqualFold(value.Text, "true") || strings.EqualFold(value.Text, "false")
	case "array":
		fits = value.Is(doc.List)
	case "object":
		fits = value.Is(doc.Object)
	case "string":
		fits = !value.Is(doc.List) && !value.Is(doc.Object)
	}
	if fits || value.Is(doc.Null) {
		return ""
	}
	return "Give a value of the parameter's type, " + kind + "."
}
