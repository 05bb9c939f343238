package suite

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"toolcanary/internal/tool"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

// Limits on cases, beside those of package doc on their file.
const (
	MaxCases       = 100_000
	MaxCallsInCase = 2_000
	MaxUserTurns   = 100
)

// Options adapt cases to the config and the tools.
type Options struct {
	// Interchangeable groups calls that do the same: a case that allows one allows the others.
	Interchangeable []Refs
	// DropUnknown is for cases written against other tools. An unknown tool is struck from the lists that can do
	// without it, and a case that still does not fit the tools is left out, and given to Dropped if that is set.
	DropUnknown bool
	Dropped     func(id, why string)
	// LeftOut says why each tool that its source could not give is missing. A case that names one is an error, even under DropUnknown.
	LeftOut map[string]error
}

// ReadFile reads cases from YAML, JSON, JSON lines or CSV, and checks them against the real tools.
func ReadFile(path string, tools []tool.Tool, opts Options) ([]Case, error) {
	root, err := parseFile(path, tools)
	if err != nil {
		return nil, err
	}
	return Read(root, tools, opts)
}

// ParseList returns the list in a YAML or JSON file of cases that is to be added to. One with nothing but comments has an empty list.
func ParseList(path string, content []byte) (*tree.Node, error) {
	text, err := tree.Text(path, content)
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			root, err := tree.Parse(path, content)
			if err != nil {
				return nil, err
			}
			return listIn(root), nil
		}
	}
	return tree.NewList(), nil
}

func listIn(root *tree.Node) *tree.Node {
	if len(root.Fields) == 1 && tree.Keyword(root.Fields[0].Key) == "cases" {
		return root.Fields[0].Value
	}
	return root
}

// Read reads a list of cases, bare or under "cases", and checks it against the real tools.
func Read(root *tree.Node, tools []tool.Tool, opts Options) ([]Case, error) {
	if root = listIn(root); root.Kind != tree.List && root.Kind != tree.Object && root.Kind != tree.Null {
		return nil, root.Pos.Fault("no list of cases found", "Write a YAML or JSON list, or JSON lines, of cases with id, prompt and correct. A CSV file's name must end in .csv.")
	}
	nodes := root.Elements()
	if err := checkCount(len(nodes), root.Pos); err != nil {
		return nil, err
	}
	drafts := make([]draft, len(nodes))
	for i, node := range nodes {
		drafts[i].node = node
		if err := tree.Decode(node, &drafts[i].Case); err != nil {
			return nil, err
		}
	}
	return check(drafts, tools, opts)
}

// Check does for cases made in code what Read does for a file's, and returns them as they are to be run.
// An error is placed at the case's At. The cases given are left as they are.
func Check(cases []Case, tools []tool.Tool, opts Options) ([]Case, error) {
	drafts := make([]draft, len(cases))
	var at tree.Pos
	for i, c := range cases {
		drafts[i].Case, at.File = c, c.At.File
	}
	if err := checkCount(len(cases), at); err != nil {
		return nil, err
	}
	return check(drafts, tools, opts)
}

func checkCount(n int, at tree.Pos) error {
	if n == 0 {
		return at.Fault("the list of cases is empty", "Add a case with id, prompt and correct.")
	} else if n > MaxCases {
		return at.Fault(fmt.Sprintf("%d cases are over the limit of %d", n, MaxCases), "Split them over several runs.")
	}
	return nil
}

func check(drafts []draft, tools []tool.Tool, opts Options) ([]Case, error) {
	byID, err := checkAlone(drafts)
	if err != nil {
		return nil, err
	}
	known := newRegistry(tools, opts)
	groups := slices.Clone(opts.Interchangeable)
	if opts.DropUnknown {
		for i, group := range groups {
			groups[i] = without(group, func(member Ref) bool { return known.checkRef("", member) != nil })
		}
	}
	alike, err := newInterchange(known, groups)
	if err != nil {
		return nil, err
	}
	var cases []Case
	for i := range drafts {
		c := &drafts[i]
		turns := append([]*draft{c}, c.laterDrafts()...)
		var unfit error
		for _, turn := range turns {
			if opts.DropUnknown {
				if err := known.checkNoneLeftOut(turn); err != nil {
					return nil, err
				}
				known.prune(&turn.Case)
			}
			unfit = cmp.Or(unfit, known.checkFit(turn))
		}
		if misfit, ok := errors.AsType[*fault.Error](unfit); ok && !opts.DropUnknown {
			return nil, misfit
		} else if ok {
			if delete(byID, c.ID); opts.Dropped != nil {
				opts.Dropped(c.ID, strings.Replace(misfit.Problem, fmt.Sprintf("case %q", c.ID), "it", 1))
			}
			continue
		}
		alike.apply(&c.Case)
		if err := cmp.Or(c.checkSense(), c.settleLaterTurns(turns[1:], alike)); err != nil {
			return nil, err
		}
		cases = append(cases, c.Case)
	}
	if cases == nil {
		return nil, tree.Pos{File: drafts[0].At.File}.Fault("no case fits these tools", "Check that the cases and the tools belong together.")
	}
	for i := range cases {
		for _, other := range []*string{&cases[i].SameAs, &cases[i].DiffersFrom} {
			if byID[*other] == nil {
				*other = ""
			}
		}
	}
	return cases, nil
}

// checkAlone makes the checks that need no tools, and indexes the cases.
func checkAlone(drafts []draft) (map[string]*draft, error) {
	byID := make(map[string]*draft, len(drafts))
	for i := range drafts {
		c := &drafts[i]
		c.ID, c.SameAs, c.DiffersFrom = strings.TrimSpace(c.ID), strings.TrimSpace(c.SameAs), strings.TrimSpace(c.DiffersFrom)
		if err := c.checkShape(); err != nil {
			return nil, err
		}
		if first := byID[c.ID]; first != nil {
			return nil, c.at("id").Fault(fmt.Sprintf("duplicate case id %q, first given on line %d", c.ID, first.at("id").Line), "Give each case its own id.")
		}
		byID[c.ID] = c
	}
	for i := range drafts {
		if err := drafts[i].checkRelations(byID); err != nil {
			return nil, err
		}
	}
	return byID, nil
}
