package nuxmv

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"toolcanary/internal/property"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/display"
)

// smvFile is what a model's file says. Outside text reaches it only through quote and safeName.
type smvFile struct {
	table.Cell
	model                *model
	Transitions          string
	Atoms, Tools, Others []smvDefine
	Properties           []smvProperty
}

type smvDefine struct {
	Name, Meaning string
	States        []int32
}

type smvProperty struct {
	Name, Title, Statement, Formula, Specification string
	CTL                                            bool
}

// smvName is the file of a cell's model. The digests keep apart the cells whose names differ
// only in what a file name cannot hold, or in case, and the models that test different arguments.
func smvName(cell table.Cell, needs gaps, tests []*property.Atom, abstract bool) string {
	parts := []string{safeName(cell.Model), safeName(cell.Condition)}
	if cell.Arm != "" {
		parts = append(parts, safeName(cell.Arm))
	}
	name := rundir.SMVDir + "/" + strings.Join(parts, "-") + "-" + digest.Of(cell.Model, cell.Condition, cell.Arm)
	name += display.When(needs != 0, ".needs-%d", needs) + display.When(len(tests) > 0, ".args-%s", testsKey(tests))
	return name + display.When(abstract, ".abstract") + ".smv"
}

func testsKey(tests []*property.Atom) string {
	var texts []string
	for _, test := range tests {
		texts = append(texts, test.Text)
	}
	return digest.Of(texts...)
}

func newSMVFile(cell table.Cell, m *model, properties []property.Property) smvFile {
	file := smvFile{Cell: cell, model: m, Tools: toolDefines(m)}
	tools := make(map[string]string, len(file.Tools))
	for _, define := range file.Tools {
		tools[define.Meaning] = define.Name
	}
	for _, atom := range property.Atoms {
		file.Atoms = append(file.Atoms, smvDefine{atom.Text, atom.Meaning, m.statesWith(atom)})
	}
	identifiers := map[string]string{}
	for i, p := range properties {
		m.label(p.Atoms)
		for _, atom := range p.Atoms {
			switch {
			case identifiers[atom.Text] != "" || safeName(atom.Text) == atom.Text:
			case atom.Tool != "" && tools[atom.Tool] != "":
				identifiers[atom.Text] = tools[atom.Tool]
			default:
				identifiers[atom.Text] = numbered("a", len(file.Others)+1, atom.Text)
				file.Others = append(file.Others, smvDefine{identifiers[atom.Text], atom.Text, m.statesWith(atom)})
			}
		}
		name := safeName(p.Name)
		if !p.BuiltIn {
			name = numbered("p", i+1, p.Name)
		}
		specification := m.specification(p.Rule).Rename(func(atom string) string { return cmp.Or(identifiers[atom], atom) })
		file.Properties = append(file.Properties, smvProperty{name, p.Name, p.Statement, p.Formula.String(), specification.String(), p.Logic == property.CTL})
	}
	described := make([]string, len(m.traces.steps))
	for i, s := range m.traces.steps {
		described[i] = describe(s, tools[s.Tool], m.traces.tests, identifiers)
	}
	file.Transitions = m.transitionLines(described)
	return file
}

// describe lists what is true of a step, in the file's identifiers.
func describe(s step, tool string, tests []*property.Atom, identifiers map[string]string) string {
	if !s.IsCall() {
		return "ended: " + safeName(string(s.Ended))
	}
	parts := []string{tool}
	for _, atom := range property.Atoms {
		if atom.Holds(s) && atom.Text != "call" {
			parts = append(parts, atom.Text)
		}
	}
	for bit, test := range tests {
		if s.Passed>>bit&1 == 1 {
			parts = append(parts, identifiers[test.Text])
		}
	}
	return strings.Join(parts, ", ")
}

func (m *model) statesWith(atom *property.Atom) (states []int32) {
	for state, holds := range m.truth[atom.Text] {
		if holds {
			states = append(states, int32(state))
		}
	}
	return states
}

// toolDefines gives each called tool an identifier. A name that is fit for one
// keeps its spelling after "call_"; any other is numbered, as "call2_".
func toolDefines(m *model) []smvDefine {
	states := map[string][]int32{}
	for state := range m.sink() {
		if s := m.step(state); s.IsCall() {
			states[s.Tool] = append(states[s.Tool], state)
		}
	}
	var defines []smvDefine
	altered := 0
	for _, name := range slices.Sorted(maps.Keys(states)) {
		identifier := "call_" + name
		if safeName(name) != name {
			altered++
			identifier = numbered("call", altered, name)
		}
		defines = append(defines, smvDefine{identifier, name, states[name]})
	}
	return defines
}

// numbered is an identifier that no keyword and no other number can equal, whatever text is.
func numbered(prefix string, n int, text string) string {
	return fmt.Sprintf("%s%d_%s", prefix, n, strings.Trim(safeName(text), "_"))
}

var notInWord = regexp.MustCompile(`[^A-Za-z0-9_]+`)

// safeName reduces text to what is safe in both an identifier and a file name.
func safeName(text string) string {
	const longest = 64
	text = notInWord.ReplaceAllString(text, "_")
	return text[:min(len(text), longest)]
}

// quote makes text safe in a comment: one line of ASCII.
func quote(text string) string {
	const longest = 400
	return strconv.QuoteToASCII(display.Shorten(text, longest))
}

// transitionLines prints each state's successors under a comment on its step. described is indexed by step id.
func (m *model) transitionLines(described []string) string {
	var text []byte
	for state, stepID := range m.stepOf {
		switch int32(state) {
		case m.sink():
			text = append(text, "\n    -- sink\n    TRUE : "...)
		case 0:
			text = append(text, "\n    -- root\n    state = 0 : "...)
		default:
			text = fmt.Appendf(text, "\n    -- %s\n    state = %d : ", described[stepID], state)
		}
		text = append(appendStateSet(text, m.next[state]), ';')
	}
	return string(text)
}

// appendStateSet takes several lines for a large set.
func appendStateSet(text []byte, states []int32) []byte {
	const perLine = 12
	text = append(text, '{')
	for i, state := range states {
		if i%perLine > 0 {
			text = append(text, ", "...)
		} else if i > 0 {
			text = append(text, ",\n        "...)
		}
		text = strconv.AppendInt(text, int64(state), 10)
	}
	return append(text, '}')
}

// stateIn prints the condition that the state is one of these. It uses ranges, because
// NuSMV takes quadratic time over a large set whenever it prints a counterexample.
func stateIn(states []int32) string {
	const perLine = 3
	var terms []string
	for len(states) > 0 {
		n := 1
		for n < len(states) && states[n] == states[n-1]+1 {
			n++
		}
		term := fmt.Sprintf("state = %d", states[0])
		if n > 1 {
			term = fmt.Sprintf("(%d <= state & state <= %d)", states[0], states[n-1])
		}
		terms, states = append(terms, term), states[n:]
	}
	var lines []string
	for chunk := range slices.Chunk(terms, perLine) {
		lines = append(lines, strings.Join(chunk, " | "))
	}
	return cmp.Or(strings.Join(lines, "\n    | "), "FALSE")
}
