//go:build interop

package nuxmv

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"toolcanary/internal/property"
	"toolcanary/internal/util/display"
)

// spotWord spells a trace as an endless word, of which it is the part where alive holds.
func spotWord(trace []step) (word string) {
	for _, s := range trace {
		word += "alive"
		for i, a := range someAtoms {
			word += fmt.Sprintf(" & %sp%d", display.When(!a.holds(s), "!"), i)
		}
		word += "; "
	}
	return word + "cycle{!alive}"
}

// Spot parses each formula and translates it for finite traces by itself. Only the spelling is changed for it.
func TestInteropSpotAgrees(t *testing.T) {
	spellings := []string{"X ", "X[!] "} // its X is the weak one
	for i, a := range slices.Backward(someAtoms) {
		spellings = append(spellings, a.text, "p"+strconv.Itoa(i))
	}
	forSpot := strings.NewReplacer(spellings...)
	r := rand.New(rand.NewPCG(11, 11))
	var seen spread
	for range 40 {
		var formulas []string
		for range 25 {
			text, _ := randomLTL(r, 1+r.IntN(3))
			formulas = append(formulas, text)
		}
		traces, accepted := randomTraces(r), map[string][]string{}
		for _, trace := range traces {
			// The line numbers of the formulas that the word satisfies. With none, the status is 1.
			command := exec.CommandContext(t.Context(), "ltlfilt", "--from-ltlf", "--accept-word="+spotWord(trace), "--format=%L", "-F", "-")
			command.Stdin = strings.NewReader(forSpot.Replace(strings.Join(formulas, "\n")))
			output, err := command.CombinedOutput()
			if err != nil && command.ProcessState.ExitCode() != 1 {
				t.Fatalf("ltlfilt: %v\n%s", err, output)
			}
			accepted[spell(trace)] = strings.Fields(string(output))
		}
		for i, text := range formulas {
			verdict := verdictOn(t, traces, mustParse(t, text, property.LTL))
			agrees(t, verdict, traces, func(trace []step) bool { return slices.Contains(accepted[spell(trace)], strconv.Itoa(i+1)) })
			seen.add(*verdict.Holds, traces)
		}
	}
	seen.check(t)
}
