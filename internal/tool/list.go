package tool

import (
	"cmp"
	"fmt"
	"strings"

	"toolcanary/internal/util/tree"
)

const listFix = `Give an MCP tools/list result ({"tools": [...]}), or a list of OpenAI or Anthropic tools.`

// FromList is ReadList for a list that must be sound: any flaw is an error.
func FromList(root *tree.Node) ([]Tool, error) {
	tools, flaws, err := ReadList(root)
	for _, t := range tools {
		if flaw := flaws[t.Name]; flaw != nil {
			return nil, flaw
		}
	}
	return tools, err
}

// ReadList reads an MCP tools/list result, bare or in its JSON-RPC reply, or a
// list of OpenAI or Anthropic tools, bare or in a request body.
// flaws says, by name, what could not be read of a tool. An unusable tool is listed with no Schema, for Sift to take out.
func ReadList(root *tree.Node) (tools []Tool, flaws map[string]error, err error) {
	list := root
	if result := member(list, "result"); result != nil {
		list = result
	}
	if cursor := member(list, "nextCursor"); cursor.Str() != "" {
		return nil, nil, cursor.Pos.Fault("this is one page of a longer tools/list result",
			"Save every page, list each under tools, and remove nextCursor from them.")
	}
	if tools := member(list, "tools", "functions"); tools != nil {
		list = tools
	}
	if !list.Is(tree.List) {
		return nil, nil, list.Pos.Fault("no list of tools found", listFix)
	}
	flaws = map[string]error{}
	var budget Budget
	for i, entry := range list.Elements() {
		tool, err := fromEntry(entry)
		if tool.Name == "" {
			tool.Name = fmt.Sprintf("(entry %d)", i+1)
		}
		if tools = append(tools, tool); err != nil {
			flaws[tool.Name] = err
		}
		if err := budget.Spend(tool); err != nil {
			return nil, nil, err
		}
	}
	if len(tools) == 0 {
		return nil, nil, list.Pos.Fault("the list of tools is empty", "Add at least one tool.")
	}
	return tools, flaws, nil
}

// member finds the first of keys in n, whatever its letter case and whether or not _ parts its words.
func member(n *tree.Node, keys ...string) *tree.Node {
	if n == nil {
		return nil
	}
	for _, key := range keys {
		for _, field := range n.Fields {
			if field.Value.Kind != tree.Null && strings.EqualFold(strings.ReplaceAll(tree.Keyword(field.Key), "_", ""), key) {
				return field.Value
			}
		}
	}
	return nil
}

// fromEntry returns, with an error, as much of the tool as it could read.
func fromEntry(entry *tree.Node) (Tool, error) {
	if function := member(entry, "function"); function != nil {
		entry = function
	}
	name := member(entry, "name")
	if strings.TrimSpace(name.Str()) == "" {
		return Tool{}, entry.Pos.Fault("this tool has no name", `Give it a "name", or remove it. `+listFix)
	}
	description := member(entry, "description")
	tool := Tool{
		Name:        strings.TrimSpace(name.Text),
		Description: description.Str(),
		Group:       member(member(entry, "meta"), "group").Str(),
		Deprecated:  cmp.Or(member(entry, "deprecated"), member(member(entry, "meta"), "deprecated")).Raw() == "true",
		At:          name.Pos,
	}
	if former := strings.TrimSpace(member(member(entry, "meta"), "nameInCases").Str()); former != "" && former != tool.Name {
		tool.Name, tool.SentAs = former, tool.Name
	}
	if description != nil && !description.Is(tree.String) {
		return tool, description.Pos.Fault(fmt.Sprintf("the description of %q must be text", name.Text), "Put it in quotes.")
	}
	tool.readAnnotations(member(entry, "annotations"))
	input := member(entry, "inputSchema", "parameters")
	if stray := member(entry, "schema", "params", "arguments", "args", "input", "properties"); input == nil && stray != nil {
		return tool, stray.Pos.Fault(fmt.Sprintf("the parameters of %q are under a key that no tool format has", tool.Name),
			"Put their JSON schema under inputSchema, input_schema or parameters.")
	}
	var err error
	if tool.Schema, tool.Uncut, err = readParameters(tool.Name, cmp.Or(input, tree.NewObject())); err != nil {
		return tool, err
	}
	tool.Uncut = cmp.Or(tool.Uncut, savedUncut(tool, member(member(entry, "meta"), "uncut")))
	tool = tool.Within(DefaultSchemaBytes)
	if output := member(entry, "outputSchema"); output.Is(tree.Object) {
		inlined, _, err := schemaDocument(output).Inline(output, tool.Name, 0)
		if err != nil {
			return tool, err
		}
		tool.OutputSchema = inlined.Raw()
	}
	return tool, nil
}

// CheckUnique refuses two tools of one name, which may come from different sources, and more than MaxTools.
func CheckUnique(tools []Tool) error {
	if len(tools) > MaxTools {
		return errTooMany(tools[MaxTools].At)
	}
	seen := make(map[string]tree.Pos, len(tools))
	for _, tool := range tools {
		if first, twice := seen[tool.Name]; twice {
			return tool.At.Fault(fmt.Sprintf("duplicate tool name %q, first given at %s", tool.Name, first),
				"Rename or remove one of the two. If they come from two sources, give one source a prefix, or leave the tool out with except.")
		}
		seen[tool.Name] = tool.At
	}
	return nil
}
