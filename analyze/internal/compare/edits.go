package compare

import (
	"toolcanary/internal/plan"
	"toolcanary/internal/tool"
)

// ToolEdit is one difference in a tool that both runs have.
type ToolEdit struct {
	Tool string `json:"tool"`
	tool.Change
}

// toolEdits spells out the changes of tools part by part. Annotations come last, since no model sees them.
func toolEdits(changed []Change, was, now *plan.Setup) []ToolEdit {
	var edits, ofAnnotations []ToolEdit
	done := map[string]bool{}
	for _, c := range changed {
		if done[c.Name] || c.Kind != DescriptionChanged && c.Kind != ParametersChanged && c.Kind != AnnotationsChanged {
			continue
		}
		done[c.Name] = true
		for _, change := range tool.Changes(was.Entry(c.Name).Tool, now.Entry(c.Name).Tool) {
			if edit := (ToolEdit{c.Name, change}); change.Kind == tool.AnnotationChanged {
				ofAnnotations = append(ofAnnotations, edit)
			} else {
				edits = append(edits, edit)
			}
		}
	}
	return append(edits, ofAnnotations...)
}

func realTools(setup *plan.Setup) map[string]tool.Tool {
	tools := map[string]tool.Tool{}
	for _, t := range setup.RealTools() {
		tools[t.Name] = t
	}
	return tools
}
