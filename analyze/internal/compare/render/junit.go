package render

import (
	"encoding/xml"
	"slices"
	"strings"

	"toolcanary/analyze/internal/compare"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Skipped int         `xml:"skipped,attr"`
	Cases   []junitCase `xml:"testcase"`
	Output  string      `xml:"system-out,omitempty"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

type testStatus int

const (
	passes testStatus = iota
	// skipped is for what is wrong or open, and does not fail the gate.
	skipped
	fails
	broken
)

func failsIf(yes bool, otherwise testStatus) testStatus {
	if yes {
		return fails
	}
	return otherwise
}

func (s *junitSuite) add(name string, status testStatus, text string) {
	text = display.Line(text)
	test, message := junitCase{Class: s.Name, Name: display.Line(name)}, &junitMessage{text, text}
	switch status {
	case passes:
		test.Output = text
	case skipped:
		test.Skipped, s.Skipped = message, s.Skipped+1
	case fails:
		test.Failure, s.Failures = message, s.Failures+1
	case broken:
		test.Error, s.Errors = message, s.Errors+1
	}
	s.Cases, s.Tests = append(s.Cases, test), s.Tests+1
}

func (s *junitSuite) addGaps(list []gap) {
	for _, gap := range list {
		s.add(gap.name, failsIf(gap.fails, skipped), gap.text)
	}
}

// junit has a failure exactly when the exit status is 1, and an error when it is 3.
func junit(r *compare.Result) ([]byte, error) {
	whole := &junitSuite{junitCounts: junitCounts{Name: "toolcanary"}}
	suites := []*junitSuite{whole}
	for _, finding := range whatChanged(r).Findings {
		whole.Output += display.Line(finding.Text) + "\n"
	}
	if r.Outcome == compare.Incomplete {
		whole.add("verdict", broken, Headline(r))
	} else {
		whole.add("verdict", failsIf(r.Status() == fault.StatusFailed, passes), Headline(r))
		if i := slices.IndexFunc(r.Controls, func(c compare.Control) bool { return c.Moved }); i >= 0 {
			whole.add("control case", skipped, describeControl(r.Controls[i]))
		}
		whole.addGaps(gaps(r))
		for _, c := range r.Comparisons {
			suites = append(suites, suiteOf(r, c))
		}
	}
	if texts := failuresAfterProbes(r); texts != nil {
		whole.add("failures after a probe", skipped, strings.Join(texts, " "))
	}
	return junitOf(suites...)
}

// junitOf names the report after the first suite.
func junitOf(suites ...*junitSuite) ([]byte, error) {
	report := junitReport{junitCounts: junitCounts{Name: suites[0].Name}, Suites: suites}
	for _, s := range suites {
		report.Tests, report.Failures, report.Errors = report.Tests+s.Tests, report.Failures+s.Failures, report.Errors+s.Errors
	}
	content, err := xml.MarshalIndent(report, "", "  ")
	return []byte(xml.Header + string(content) + "\n"), err
}

func suiteOf(r *compare.Result, c *compare.Comparison) *junitSuite {
	s := &junitSuite{junitCounts: junitCounts{Name: display.Line(title(c))}}
	for _, m := range c.Metrics {
		status := failsIf(m.Verdict == compare.Regressed, passes)
		if m.Verdict == compare.Undecided {
			status = failsIf(r.Strict, skipped)
		}
		if m.Blocking {
			s.add("metric "+string(m.Name), status, describeMetric(r, m))
		}
	}
	s.addGaps(unknowns(c))
	for _, call := range c.Forbidden {
		s.add("forbidden call to "+call.Tool+" in "+call.CaseID, failsIf(call.Fails, skipped), describeForbidden(call))
	}
	for _, group := range c.NewCases {
		s.add("new "+string(group.Severity)+" cases, "+string(group.Suite), failsIf(group.Fails, passes), describeNewCases(group))
	}
	for _, one := range c.Cases {
		switch {
		case one.Right.N == 0 && one.Probability == nil:
			s.add("case "+one.Name(), skipped, "No pair of its trials could be scored.")
		case one.Flip == nil:
			s.add("case "+one.Name(), passes, "Right: "+describeRight(one.Right, one.Probability)+".")
		default:
			s.add("case "+one.Name(), failsIf(one.Flip.Fails, skipped), describeFlip(one))
		}
	}
	return s
}
