package nuxmv

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"toolcanary/internal/property"
	"toolcanary/internal/util/display"
)

// The script echoes marker and a property's name before it checks it, and lastMarker after the last.
const (
	marker     = "toolcanary:"
	lastMarker = "done"
)

// checkerOutput is what an installed checker said of one file.
type checkerOutput struct {
	version string
	answers []answer // by property
}

type answer struct {
	holds bool
	path  []int32 // the states of its counterexample, if it gave one
}

var (
	bannerLine  = regexp.MustCompile(`This is ((?:NuSMV|nuXmv) [\w.-]{1,40})`)
	verdictLine = regexp.MustCompile(`(?m)-- (?:LTL |CTL )?specification .* is (true|false)\r?$`)
	stateLine   = regexp.MustCompile(`^\s*(?:-> State: \d+\.\d+ <-|state = (\d{1,9}))\s*$`)
)

func readCheckerOutput(output string, properties []smvProperty) (t checkerOutput, err error) {
	parts := strings.Split(output, marker)
	if banner := bannerLine.FindStringSubmatch(parts[0]); banner != nil {
		t.version = banner[1]
	}
	if len(parts) != len(properties)+2 || firstWord(parts[len(parts)-1]) != lastMarker {
		return checkerOutput{}, fmt.Errorf("did not answer for every property%s", complaint(output))
	}
	for i, p := range properties {
		part := parts[i+1]
		verdicts := verdictLine.FindAllStringSubmatch(part, 2)
		if firstWord(part) != p.Name || len(verdicts) != 1 {
			return checkerOutput{}, fmt.Errorf("gave no verdict on %s%s", p.Name, complaint(output))
		}
		t.answers = append(t.answers, answer{verdicts[0][1] == "true", readPath(part)})
	}
	return t, nil
}

func firstWord(text string) string {
	for word := range strings.FieldsSeq(text) {
		return word
	}
	return ""
}

// readPath reads a counterexample, in which a state lists only what has changed.
func readPath(text string) (path []int32) {
	state := 0
	for line := range strings.Lines(text) {
		match := stateLine.FindStringSubmatch(line)
		switch {
		case match == nil:
		case match[1] == "":
			path = append(path, int32(state))
		case path != nil:
			state, _ = strconv.Atoi(match[1])
			path[len(path)-1] = int32(state)
		}
	}
	return path
}

var prompt = regexp.MustCompile(`(NuSMV|nuXmv) > `)

// complaint quotes the first line of output that is neither the banner nor a result.
func complaint(output string) string {
	const longest = 200
	for line := range strings.Lines(output) {
		line = strings.TrimRight(prompt.ReplaceAllString(line, ""), " \r\n")
		usual := slices.ContainsFunc([]string{"***", "--", " ", "Trace ", marker}, func(prefix string) bool { return strings.HasPrefix(line, prefix) })
		if line != "" && !usual {
			return ": " + display.Line(display.Shorten(line, longest))
		}
	}
	return ""
}

// dispute says how an installed checker's answer contradicts the outcome in process, or is "".
func (m *model) dispute(a answer, o outcome, logic property.Logic) string {
	if a.holds != o.result.Holds {
		return fmt.Sprintf("it is %t in process and %t there", o.result.Holds, a.holds)
	}
	if a.path == nil {
		return ""
	}
	for i, state := range a.path {
		if i == 0 && state != 0 || i > 0 && !slices.Contains(m.next[a.path[i-1]], state) {
			return "its counterexample is not a path of the model"
		}
	}
	if logic == property.CTL { // whose counterexample may be the start of a path, or one of several
		return ""
	}
	trace := slices.Clone(a.path[:max(0, slices.Index(a.path, m.sink()))])
	slices.Reverse(trace)
	if len(trace) == 0 || !o.result.Blames(slices.Values(trace)) {
		return "its counterexample is not a trace that breaks the property in process"
	}
	return ""
}
