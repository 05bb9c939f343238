package analyze

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"toolcanary/analyze/internal/compare"
	"toolcanary/analyze/internal/compare/render"
	"toolcanary/internal/config"
	"toolcanary/internal/plan/blocking"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/util/fault"
)

// CompareOptions say which two ingested runs to compare, and what fails.
type CompareOptions struct {
	Base, Dir string
	// Policy replaces the gate key of the config that Dir was generated from, if it is not nil.
	Policy *config.Gate
	// Margin replaces the policy's, if it is not 0.
	Margin float64
	// Flips, if it is not nil, replaces the number of confirmed flips that pass among the major cases, and among the minor ones.
	Flips *int
	// Reruns tests each flipped case on fresh repeats, which the comparison is incomplete without.
	Reruns bool
	// Strict fails a comparison that is undecided.
	Strict bool
	// AllowWeaker accepts a run whose cases or policy are easier to pass than the base's. Without it that is an error.
	AllowWeaker bool
	// Unfinished withholds the verdict, for a caller who knows of work that the tables do not show as missing, such as a judge's.
	Unfinished bool
	// SameCases says that both runs were generated from one file of cases, so that none can have been edited.
	SameCases bool
	// Loosened lists what else the caller found weaker than in the base, and Notes why a change to the tools may have gone unseen.
	Loosened, Notes []string
}

// Comparison is the result of Compare.
type Comparison struct {
	result *compare.Result
	sides  *compare.Sides
	policy config.Gate
}

// Compare pairs a run with its base by case, and decides whether it is worse.
func Compare(opts CompareOptions) (*Comparison, error) {
	if dir, err := rundir.Open(opts.Dir); err == nil && dir.IsAt(opts.Base) {
		return nil, fault.Input("--base", "names the same run as --run", "Name the run from before the change with --base, and the one from after it with --run.")
	}
	sides, err := compare.Load(context.Background(), opts.Base, opts.Dir)
	if err != nil {
		return nil, err
	}
	base, next := sides.Base, sides.Next
	policy := *cmp.Or(opts.Policy, &next.Setup.Gate)
	change := blocking.Change{Base: base.Setup, Next: next.Setup, Policy: policy, SameCases: opts.SameCases, Loosened: opts.Loosened}
	weakened, err := change.Check(opts.AllowWeaker)
	if err != nil {
		return nil, err
	}
	policy.Margin = cmp.Or(opts.Margin, policy.Margin)
	policy.Major.Flips, policy.Minor.Flips = cmp.Or(opts.Flips, policy.Major.Flips), cmp.Or(opts.Flips, policy.Minor.Flips)
	result, err := sides.Compare(compare.Options{Policy: policy, Reruns: opts.Reruns, Strict: opts.Strict, Notes: opts.Notes})
	if err != nil {
		return nil, err
	}
	if opts.Unfinished {
		result.Outcome = compare.Incomplete
	}
	result.Weakened = weakened
	return &Comparison{result, sides, policy}, nil
}

// Reruns lists the fresh repeats that the flipped cases call for in each run, finished or not.
func (c *Comparison) Reruns() (base, next []event.Key) {
	return c.result.WantedOfBase, c.result.WantedOfRun
}

// Err is the comparison's verdict: nil if it passes.
func (c *Comparison) Err() error {
	headline := render.Headline(c.result)
	headline = strings.ToLower(headline[:1]) + headline[1:]
	switch c.result.Status() {
	case fault.StatusIncomplete:
		return fault.Incomplete(headline, "Finish both runs by repeating the commands that made them.")
	case fault.StatusFailed:
		return fault.Failed(headline, "")
	}
	return nil
}

// Outputs say where a comparison or a test is written.
type Outputs struct {
	// Format is that of Out: terminal, markdown, junit or json.
	Format string
	Out    io.Writer
	// Files gives a path for each further format.
	Files map[string]string
}

// Check refuses outputs that could not be written, so that no trial is paid for first.
func (o Outputs) Check() error {
	if render.Formats[o.Format] == nil {
		return fault.Input("--format", fmt.Sprintf("unknown format %q", o.Format), fault.Suggest(o.Format, slices.Sorted(maps.Keys(render.Formats))))
	}
	taken := map[string]bool{}
	for _, format := range slices.Sorted(maps.Keys(o.Files)) {
		path := filepath.Clean(o.Files[format])
		if info, err := os.Stat(path); err == nil && info.IsDir() || taken[path] {
			return fault.Input("--"+format, fmt.Sprintf("%q is a folder, or the file of another format", o.Files[format]), "Name a file of its own.")
		}
		taken[path] = true
	}
	return nil
}

// Write writes the comparison to outputs that have passed Check.
func (c *Comparison) Write(o Outputs) error {
	return o.write(func(format string) ([]byte, error) { return render.Formats[format](c.result) })
}

func (o Outputs) write(in func(format string) ([]byte, error)) error {
	content, err := in(o.Format)
	if err != nil {
		return err
	}
	if _, err := orDiscard(o.Out).Write(content); err != nil {
		return err
	}
	for _, format := range slices.Sorted(maps.Keys(o.Files)) {
		if content, err = in(format); err != nil {
			return err
		}
		// Not by a rename: the path may be a pipe, or a file that the CI system holds open.
		path := o.Files[format]
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, content, 0o666)); err != nil {
			return fault.Input("--"+format, err.Error(), "Name a file that you may write.")
		}
	}
	return nil
}
