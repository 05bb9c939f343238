package nuxmv

import (
	_ "embed"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"toolcanary/internal/digest"
	"toolcanary/internal/rundir"
	"toolcanary/internal/table"
	"toolcanary/internal/termtext"
)

//go:embed model.smv.tmpl
var smvSource string

var smvTemplate = template.Must(template.New("smv").Funcs(template.FuncMap{"quote": quote, "set": stateSet}).Parse(smvSource))

// smvFile is what the template shows. Outside text reaches it only through quote and word.
type smvFile struct {
	table.Cell
	NTrials, NTraces int64
	Sink             int
	States           []smvState
	Atoms, Tools     []smvDefine
	Properties       []smvProperty
}

type smvState struct {
	Next  []int
	Shows string
}

type smvDefine struct {
	Name, Meaning string
	States        []int
}

type smvProperty struct{ Name, Statement, Formula, Specification string }

// smvName is the file of a cell's model. The digest keeps apart the cells whose
// names differ only in what a file name cannot hold, or in case.
func smvName(cell table.Cell) string {
	parts := []string{word(cell.Model), word(cell.Condition)}
	if cell.Arm != "" {
		parts = append(parts, word(cell.Arm))
	}
	return rundir.SMVDir + "/" + strings.Join(parts, "-") + "-" + digest.Of(cell.Model, cell.Condition, cell.Arm) + ".smv"
}

func newSMVFile(cell table.Cell, m *model, properties []property) smvFile {
	file := smvFile{Cell: cell, NTrials: m.traces.nTrials, NTraces: int64(len(m.traces.leaves)), Sink: m.sink(), Tools: toolDefines(m)}
	identifiers := make(map[string]string, len(file.Tools))
	for _, define := range file.Tools {
		identifiers[define.Meaning] = define.Name
	}
	for state, s := range m.steps {
		var shows string
		switch {
		case state == 0:
			shows = "root"
		case state == m.sink():
			shows = "sink"
		case s.isCall():
			shows = identifiers[s.tool]
			for _, a := range atoms {
				if a.holds(s) {
					shows += ", " + a.name
				}
			}
		default:
			shows = "ended: " + word(string(s.ended))
		}
		file.States = append(file.States, smvState{m.next[state], shows})
	}
	for _, a := range atoms {
		file.Atoms = append(file.Atoms, smvDefine{a.name, a.meaning, m.statesWith(a.name)})
	}
	for _, p := range properties {
		file.Properties = append(file.Properties, smvProperty{word(p.name), p.statement, p.formula.String(), specification(p.formula).String()})
	}
	return file
}

func (f smvFile) write(w io.Writer) error { return smvTemplate.Execute(w, f) }

// toolDefines gives each called tool an identifier. A name that is fit for one
// keeps its spelling after "call_"; any other is numbered, as "call2_".
func toolDefines(m *model) []smvDefine {
	states := map[string][]int{}
	for state, s := range m.steps {
		if s.isCall() {
			states[s.tool] = append(states[s.tool], state)
		}
	}
	var defines []smvDefine
	altered := 0
	for _, name := range slices.Sorted(maps.Keys(states)) {
		identifier := "call_" + name
		if word(name) != name {
			altered++
			identifier = fmt.Sprintf("call%d_%s", altered, word(name))
		}
		defines = append(defines, smvDefine{identifier, name, states[name]})
	}
	return defines
}

var notInWord = regexp.MustCompile(`[^A-Za-z0-9_]+`)

// word reduces text to what is safe in both an identifier and a file name.
func word(text string) string {
	const longest = 64
	text = notInWord.ReplaceAllString(text, "_")
	return text[:min(len(text), longest)]
}

// quote makes text safe in a comment: one line of ASCII.
func quote(text string) string { return strconv.QuoteToASCII(termtext.Shorten(text, longestName)) }

// stateSet prints a set of states, over several lines if it is large.
func stateSet(states []int) string {
	const perLine = 12
	var lines []string
	for chunk := range slices.Chunk(states, perLine) {
		numbers := make([]string, len(chunk))
		for i, state := range chunk {
			numbers[i] = strconv.Itoa(state)
		}
		lines = append(lines, strings.Join(numbers, ", "))
	}
	return "{" + strings.Join(lines, ",\n        ") + "}"
}
