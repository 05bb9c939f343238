package bfcl

import (
	"fmt"
	"slices"
	"strings"

	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

// readAnswers returns each ground_truth by id. path may be "".
func readAnswers(path string) (map[string]*tree.Node, error) {
	if path == "" {
		return nil, nil
	}
	rows, err := tree.ReadFile(path)
	if err != nil {
		return nil, err
	}
	answers := map[string]*tree.Node{}
	for _, row := range rows.Elements() {
		id, truth := strings.TrimSpace(row.Get("id").Str()), row.Get("ground_truth")
		if id == "" || truth == nil {
			return nil, row.Pos.Fault("an answer needs id and ground_truth", "Name the file of the same name in BFCL's possible_answer folder.")
		}
		if first := answers[id]; first != nil {
			return nil, row.Pos.Fault(fmt.Sprintf("%q is already answered on line %d", id, first.Pos.Line), "Keep one of the two.")
		}
		answers[id] = truth
	}
	return answers, nil
}

func (q *question) setCalls(truth *tree.Node) error {
	malformed := func(at tree.Pos) error {
		return at.Fault(fmt.Sprintf("the answer to %q is not a list of calls", q.id), `Write [{"tool": {"parameter": [accepted, values]}}].`)
	}
	for _, call := range truth.Elements() {
		if len(call.Fields) != 1 || !call.Fields[0].Value.Is(tree.Object) {
			return malformed(call.Pos)
		}
		q.calls = append(q.calls, call.Fields[0])
	}
	if q.calls == nil {
		return malformed(truth.Pos)
	}
	return nil
}

// addContract gives c its correct calls and their assertions. It reports whether every call's arguments are checked.
func (q question) addContract(c *suite.Case, known *registry) (checked bool, err error) {
	c.Args, checked = suite.Args{}, true
	for _, call := range q.calls {
		i := slices.IndexFunc(q.tools, func(t tool.Tool) bool { return t.Name == call.Key })
		if i < 0 {
			return false, call.Pos.Fault(fmt.Sprintf("the answer to %q calls %q, which that question does not offer", q.id, call.Key), fault.Suggest(call.Key, tool.Names(q.tools)))
		}
		own, entry := q.tools[i], known.inPool(q.tools[i])
		c.Correct = append(c.Correct, suite.Step{{Tool: entry.Name, At: call.Pos}})
		if own.Schema != entry.Schema {
			checked = false
		} else if assertions := q.assertions(own); len(assertions) > 0 {
			c.Args[entry.Name] = assertions
		}
	}
	return checked, nil
}

// assertions says what a call to t may hold. As for BFCL's own checker, "" among the values
// lets a parameter be left out, and one that the answer does not list must be.
// Where the answer calls t several times, a value of any of those calls will do.
func (q question) assertions(t tool.Tool) suite.Assertions {
	all := suite.Assertions{}
	for _, parameter := range t.Parameters() {
		a := suite.Assertion{Loose: true}
		for _, call := range q.calls {
			if call.Key != t.Name {
				continue
			}
			listed := options(call.Value.Get(parameter.Key))
			a.Optional = a.Optional || len(listed) == 0
			for _, option := range listed {
				// A null counts as leaving the argument out.
				if a.Optional = a.Optional || option.Raw() == `""` || option.Is(tree.Null); !option.Is(tree.Null) {
					a.OneOf = append(a.OneOf, option.Raw())
				}
			}
		}
		if a.OneOf != nil {
			all[parameter.Key] = a
		} else if !slices.Contains(t.Required(), parameter.Key) {
			all[parameter.Key] = suite.Assertion{Absent: true}
		}
	}
	return all
}

func options(listed *tree.Node) []*tree.Node {
	if listed.Is(tree.List) {
		return listed.Items
	}
	return listed.Elements()
}
