package casewriter

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"toolcanary/internal/llm"
	"toolcanary/internal/tool"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/tree"
)

// What the writer is shown is bounded, whatever the size of the registry and of its schemas.
const (
	maxDescriptionRunes = 1000
	maxParameterRunes   = 400
	maxSystemRunes      = 8000
	maxOptionalShown    = 12
	maxTriedShown       = 3 * batch
	toolsShownForNoTool = 8
	lookUpsShown        = 6
)

var (
	//go:embed prompts/write.txt
	writePrompt string
	//go:embed prompts/read.txt
	readPrompt string
	//go:embed prompts/given.txt
	givenPrompt string
	//go:embed prompts/tasks.tmpl
	taskTexts string

	tasks = template.Must(template.New("").Parse(taskTexts))
)

// writing asks for n requests, or for one pair. Every text of a tool or a model goes in as JSON, so none can pass for an instruction.
func (c *catalogue) writing(j job, n int, tried []string) question {
	task := struct {
		N                       int
		Tools, Names, Arguments []tree.Raw
		Others, Withheld, Tried tree.Raw
	}{N: n, Others: c.listed(c.inView(j)), Withheld: tree.NewString(j.withheld).Raw(), Arguments: make([]tree.Raw, j.size())}
	if tried != nil {
		task.Tried = list(tried[max(0, len(tried)-maxTriedShown):]...).Raw()
	}
	for _, i := range j.tools {
		task.Tools, task.Names = append(task.Tools, inFull(c.all[i]).Raw()), append(task.Names, tree.NewString(c.all[i].Name).Raw())
	}
	shapes := make([]*tree.Node, j.size())
	for member := range shapes {
		properties := tree.NewObject()
		if required := c.toGive(j, j.toolOf(member)); len(required.Fields) > 0 {
			arguments := llm.ReplyObject(required)
			task.Arguments[member] = arguments.Get("required").Raw()
			properties.Set("arguments", arguments)
		}
		shapes[member] = llm.ClosedObject(properties.Set("request", tree.Raw(`{"type":"string"}`).Node()))
	}
	// Numbered keys fix the count on every server, which minItems would not.
	schema := tree.NewObject()
	for slot := range n * j.size() {
		schema.Set(strconv.Itoa(slot+1), shapes[slot%j.size()])
	}
	var user strings.Builder
	if err := tasks.ExecuteTemplate(&user, string(j.kind), task); err != nil {
		panic(err) // the templates are built in, and a Builder takes every write
	}
	return question{writePrompt, user.String(), llm.ClosedObject(schema).Raw()}
}

// toolOf is the tool that a reply's request of this number is for, and -1 for none.
func (j job) toolOf(slot int) int {
	if j.kind == noTool {
		return -1
	}
	return j.tools[slot%len(j.tools)]
}

// toGive has the schemas of the parameters that a request for tool i must give values for.
func (c *catalogue) toGive(j job, i int) *tree.Node {
	given := tree.NewObject()
	if i < 0 {
		return given
	}
	properties := c.all[i].Schema.Node().Get("properties")
	for _, name := range c.all[i].Required() {
		if name != j.withheld {
			schema := properties.Get(name)
			if schema == nil {
				schema = tree.NewObject()
			}
			given.Set(name, schema)
		}
	}
	return given
}

// inView lists the tools that the writer sees beside the job's own: their neighbours, or else a fixed sample.
func (c *catalogue) inView(j job) []int {
	if j.kind != noTool {
		return c.neighbours(j.tools[0])
	}
	all := make([]int, len(c.all))
	for i := range all {
		all[i] = i
	}
	return c.shuffled(all)[:min(len(all), toolsShownForNoTool)]
}

// shuffled orders tools by a hash of their names, which knows nothing of which one is right.
func (c *catalogue) shuffled(tools []int) []int {
	return slices.SortedFunc(slices.Values(tools), func(a, b int) int { return strings.Compare(digest.Of(c.all[a].Name), digest.Of(c.all[b].Name)) })
}

func (c *catalogue) listed(tools []int) tree.Raw {
	list := tree.NewList()
	for _, i := range tools {
		list.Items = append(list.Items, inBrief(c.all[i]))
	}
	return list.Raw()
}

func described(t tool.Tool) *tree.Node {
	return tree.NewObject().Set("name", tree.NewString(t.Name)).Set("description", tree.NewString(display.Shorten(t.Description, maxDescriptionRunes)))
}

// inBrief has the names of the parameters, which may be all that tells two tools apart.
func inBrief(t tool.Tool) *tree.Node {
	brief, names := described(t), tree.NewList()
	for _, parameter := range shownParameters(t) {
		names.Items = append(names.Items, tree.NewString(parameter.Key))
	}
	if len(names.Items) > 0 {
		brief.Set("parameters", names)
	}
	return brief
}

func inFull(t tool.Tool) *tree.Node {
	full, parameters := described(t), tree.NewObject()
	for _, parameter := range shownParameters(t) {
		schema := parameter.Value
		if schema.Delete("title"); len(schema.Raw()) > maxParameterRunes {
			// The description goes first, so that it is not what is cut.
			description := schema.Get("description").Str()
			schema.Delete("description")
			schema = tree.NewString(display.Shorten(description, maxParameterRunes) + " " + display.Shorten(string(schema.Raw()), maxParameterRunes))
		}
		parameters.Set(parameter.Key, schema)
	}
	if len(parameters.Fields) > 0 {
		full.Set("parameters", parameters)
	}
	return full
}

func shownParameters(t tool.Tool) []tree.Field {
	required, optional := t.Required(), 0
	return slices.DeleteFunc(t.Parameters(), func(parameter tree.Field) bool {
		if slices.Contains(required, parameter.Key) {
			return false
		}
		optional++
		return optional > maxOptionalShown
	})
}
