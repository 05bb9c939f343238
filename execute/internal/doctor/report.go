package doctor

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
)

type check string

const (
	answers       check = "answers"
	fit           check = "largest prompt"
	seesTools     check = "tools"
	secondTurn    check = "second turn"
	schemas       check = "schemas"
	probabilities check = "probabilities"
)

var checks = []check{answers, fit, seesTools, secondTurn, schemas, probabilities}

// verdict is ordered from best to worst.
type verdict int

const (
	skipped verdict = iota
	passed
	warned
	failed
)

var verdictNames = [...]string{skipped: "skip", passed: "ok", warned: "warn", failed: "FAIL"}

type finding struct {
	check     check
	verdict   verdict
	text, fix string
}

// Report is what the checks found.
type Report struct {
	place    string
	measured bool // the model's measure is probabilities
	findings []finding
	err      error
}

func (r *Report) add(c check, v verdict, text, fix string) {
	r.findings = append(r.findings, finding{c, v, display.Line(text), fix})
}

func (r *Report) pass(c check, text string) { r.add(c, passed, text, "") }

func (r *Report) warn(c check, problem, fix string) { r.add(c, warned, problem, fix) }

func (r *Report) fail(c check, problem, fix string) {
	r.stop(c, fault.Input(r.place, display.Line(problem), fix))
}

func (r *Report) stop(c check, err error) {
	problem, fix := parts(err)
	r.add(c, failed, problem, fix)
	r.err = err
}

func parts(err error) (problem, fix string) {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known.Problem, known.Fix
	}
	return err.Error(), ""
}

// Write prints one line a check. The fix for a failure is left to Err.
func (r Report) Write(w io.Writer) {
	for _, c := range checks {
		if c == probabilities && !r.measured {
			continue
		}
		worst, texts := skipped, []string(nil)
		for _, f := range r.findings {
			if f.check == c {
				worst, texts = max(worst, f.verdict), append(texts, f.sentences())
			}
		}
		if texts == nil {
			texts = []string{"not reached."}
		}
		fmt.Fprintf(w, "%-4s  %-14s  %s\n", verdictNames[worst], c, strings.Join(texts, " "))
	}
}

func (f finding) sentences() string {
	return display.Sentences(strings.TrimSuffix(f.text, ".")+".", display.When(f.verdict == warned, "%s", f.fix))
}

// Warnings lists what may spoil a run but is not proven to, one line each.
func (r Report) Warnings() []string {
	var warnings []string
	for _, f := range r.findings {
		if f.verdict == warned {
			warnings = append(warnings, f.sentences())
		}
	}
	return warnings
}

// Err is nil unless a check failed. It is bad input if the set-up must change, and incomplete if the server may recover.
func (r Report) Err() error { return r.err }
