package analyze

import (
	"context"
	"encoding/json"
	"strings"

	"toolcanary/analyze/internal/compare"
	"toolcanary/analyze/internal/compare/render"
	"toolcanary/analyze/internal/testrun"
	"toolcanary/internal/plan"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

// TestOptions say which ingested run to judge case by case, and what fails it.
type TestOptions = testrun.Options

// TestView says what the terminal and Markdown show of a TestResult.
type TestView = render.TestView

// TestResult is the result of Test.
type TestResult struct {
	result *testrun.Result
	setup  *plan.Setup
}

// Test says which cases of a run pass, fail or are flaky.
func Test(ctx context.Context, opts TestOptions) (*TestResult, error) {
	result, setup, err := testrun.Judge(ctx, opts)
	if err != nil {
		return nil, err
	}
	return &TestResult{result, setup}, nil
}

// Since adds what changed since an earlier run, given its JSON output and its plan.
func (t *TestResult) Since(output tree.Raw, was *plan.Setup) error {
	var earlier testrun.Result
	if err := json.Unmarshal([]byte(output), &earlier); err != nil {
		return err
	}
	t.result.Since(&earlier, compare.Edits(was, t.setup))
	return nil
}

// Err is the verdict: nil if the test passes.
func (t *TestResult) Err() error {
	switch t.result.Outcome {
	case compare.Incomplete:
		return fault.Incomplete("the trials did not finish, so there is no verdict", "Run the same command to resume.")
	case compare.Failed:
		return fault.Failed("failed: "+strings.Join(t.result.Reasons, "; "), "")
	}
	return nil
}

// Write writes the result to outputs that have passed Check.
func (t *TestResult) Write(o Outputs, view TestView) error {
	return o.write(func(format string) ([]byte, error) { return view.Write(t.result, format) })
}
