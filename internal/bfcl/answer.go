package bfcl

import (
	"fmt"
	"slices"
	"strings"

	"toolcanary/internal/doc"
	"toolcanary/internal/fault"
	"toolcanary/internal/tool"
)

// maxAlternatives bounds the values that one nested answer is spelled out into.
const maxAlternatives = 1000

// readAnswers returns each ground_truth by id. path may be "".
func readAnswers(path string) (map[string]*doc.Node, error) {
	if path == "" {
		return nil, nil
	}
	rows, err := doc.ReadFile(path)
	if err != nil {
		return nil, err
	}
	answers := map[string]*doc.Node{}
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

func (q *question) setCalls(truth *doc.Node) error {
	malformed := func(at doc.Pos) error {
		return at.Fault(fmt.Sprintf("the answer to %q is not a list of calls", q.id), `Write [{"tool": {"parameter": [accepted, values]}}].`)
	}
	for _, call := range truth.Elements() {
		if len(call.Fields) != 1 || !call.Fields[0].Value.Is(doc.Object) {
			return malformed(call.Pos)
		}
		q.calls = append(q.calls, call.Fields[0])
	}
	if q.calls == nil {
		return malformed(truth.Pos)
	}
	return nil
}

// addContract gives case c its correct calls and their assertions. It reports whether every call's arguments are checked.
func (q question) addContract(c *doc.Node, known *registry) (checked bool, err error) {
	correct, args, checked := doc.NewList(), doc.NewObject(), true
	for _, call := range q.calls {
		i := slices.IndexFunc(q.tools, func(t tool.Tool) bool { return t.Name == call.Key })
		if i < 0 {
			var offered []string
			for _, t := range q.tools {
				offered = append(offered, t.Name)
			}
			return false, call.Pos.Fault(fmt.Sprintf("the answer to %q calls %q, which that question does not offer", q.id, call.Key), fault.Suggest(call.Key, offered))
		}
		own, entry := q.tools[i], known.inPool(q.tools[i])
		correct.Items = append(correct.Items, placed(doc.NewString(entry.Name), call.Pos))
		if own.Schema != entry.Schema {
			checked = false
			continue
		}
		assertions, err := q.assertions(own)
		if err != nil {
			return false, err
		}
		if len(assertions.Fields) > 0 {
			args.Set(entry.Name, placed(assertions, call.Pos))
		}
	}
	if c.Set("correct", correct); len(args.Fields) > 0 {
		c.Set("args", args)
	}
	return checked, nil
}

// assertions says what a call to t may hold. As for BFCL's own checker, "" among the values
// lets a parameter be left out, and one that the answer does not list must be.
// Where the answer calls t several times, a value of any of those calls will do.
func (q question) assertions(t tool.Tool) (*doc.Node, error) {
	yes := &doc.Node{Kind: doc.Bool, Text: "true"}
	all := doc.NewObject()
	for _, parameter := range t.Parameters() {
		accepted, optional := doc.NewList(), false
		for _, call := range q.calls {
			if call.Key != t.Name {
				continue
			}
			listed := call.Value.Get(parameter.Key)
			optional = optional || listed == nil
			for _, option := range options(listed) {
				if mayOmit(option) {
					optional = true
					continue
				}
				if accepted.Items = append(accepted.Items, spellOut(option)...); len(accepted.Items) > maxAlternatives {
					return nil, option.Pos.Fault(fmt.Sprintf("the answer to %q allows over %d values for %s", q.id, maxAlternatives, parameter.Key), "List fewer.")
				}
			}
		}
		assertion := placed(doc.NewObject(), q.at).Set("absent", yes)
		if accepted.Items != nil {
			if assertion = placed(doc.NewObject(), q.at).Set("one_of", accepted).Set("loose", yes); optional {
				assertion.Set("optional", yes)
			}
		}
		all.Set(parameter.Key, assertion)
	}
	return all, nil
}

func options(listed *doc.Node) []*doc.Node {
	switch {
	case listed == nil:
		return nil
	case listed.Is(doc.List):
		return listed.Items
	}
	return []*doc.Node{listed}
}

func mayOmit(option *doc.Node) bool { return option.Is(doc.String) && option.Text == "" }

// spellOut lists the values that one accepted value stands for: within a mapping, each key again has a list of options.
// It stops a little past maxAlternatives.
func spellOut(option *doc.Node) []*doc.Node {
	shell := *option
	shell.Items, shell.Fields = nil, nil
	values := []*doc.Node{&shell}
	// extend gives every value so far each of the choices as its next part. A nil choice adds nothing.
	extend := func(key string, choices []*doc.Node) {
		var longer []*doc.Node
		for _, value := range values {
			for _, choice := range choices[:min(len(choices), maxAlternatives+1-len(longer))] {
				next := *value
				if choice != nil && next.Kind == doc.List {
					next.Items = append(slices.Clip(next.Items), choice)
				} else if choice != nil {
					next.Fields = append(slices.Clip(next.Fields), doc.Field{Key: key, Value: choice})
				}
				longer = append(longer, &next)
			}
		}
		values = longer
	}
	for _, item := range option.Items {
		extend("", spellOut(item))
	}
	for _, field := range option.Fields {
		var choices []*doc.Node
		for _, inner := range options(field.Value) {
			if mayOmit(inner) {
				choices = append(choices, nil)
			} else {
				choices = append(choices, spellOut(inner)...)
			}
		}
		extend(field.Key, choices)
	}
	return values
}
