package analyzecmd

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"toolcanary/analyze"
	"toolcanary/ingest"
	"toolcanary/internal/cli/app"
	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/display"
	"toolcanary/nuxmv"
)

// Upgrade makes a run's derived files again if earlier rules made them.
func Upgrade(ctx context.Context, root string) error {
	if !app.ScoredByEarlierRules(root) {
		return nil
	}
	fmt.Fprintln(os.Stderr, display.Line("The tables of "+root+" were scored by earlier rules, and are made again from its events."))
	if err := Rescore(ctx, root); !app.LeavesAReport(err) {
		return err
	}
	return nil
}

// Rescore scores a stored run as this version does. Ingest removes the verdicts and
// the report of the old tables, so a run that had them gets them back.
func Rescore(ctx context.Context, root string) error {
	dir, err := rundir.Open(root)
	if err != nil {
		return err
	}
	if !dir.Exists(rundir.ReportFile) && !dir.Exists(table.Verdicts.File()) {
		return ingest.Run(ctx, ingest.Options{Dir: root})
	}
	properties, _ := propertiesFromFlags(dir) // verdicts that cannot be read are made again without them
	unfinished := ingest.Run(ctx, ingest.Options{Dir: root})
	if !app.LeavesAReport(unfinished) || dir.Exists(rundir.ReportFile) {
		return unfinished
	}
	return cmp.Or(reportAgain(ctx, root, properties), unfinished)
}

// DeriveCopy makes the tables and the report of the copy at root, which holds only the record of original.
func DeriveCopy(ctx context.Context, original *rundir.Dir, root string) error {
	properties, err := propertiesFromFlags(original)
	if err != nil {
		return err
	}
	if err := ingest.Run(ctx, ingest.Options{Dir: root}); !app.LeavesAReport(err) {
		return err
	}
	return reportAgain(ctx, root, properties)
}

// reportAgain runs verify and analyze for their files, whatever their verdicts.
func reportAgain(ctx context.Context, root string, properties []config.Property) error {
	if err := nuxmv.Run(ctx, nuxmv.Options{Dir: root, Properties: properties}); !app.LeavesAReport(err) {
		return err
	}
	if err := analyze.Run(ctx, analyze.Options{Dir: root}); !app.LeavesAReport(err) {
		return err
	}
	return nil
}

// propertiesFromFlags recovers what verify was given on the command line, which only its verdicts remember.
func propertiesFromFlags(published *rundir.Dir) (properties []config.Property, err error) {
	setup, err := plan.Load(published)
	if err != nil || !published.Exists(table.Verdicts.File()) {
		return nil, err
	}
	verdicts, err := table.Verdicts.Read(published)
	seen := map[string]bool{}
	for _, v := range verdicts {
		if seen[v.Property] {
			continue
		}
		seen[v.Property] = true
		given := config.Property{Name: v.Property, Blocking: v.Blocking}
		switch known := v.BuiltIn || v.Logic == "" || slices.ContainsFunc(setup.Properties, func(p config.Property) bool { return p.Name == v.Property }); {
		case known && !v.Blocking:
			continue
		case known:
		case v.Logic == "ctl":
			given.CTL, given.Description = v.Formula, v.Statement
		default:
			given.LTL, given.Description = v.Formula, v.Statement
		}
		properties = append(properties, given)
	}
	return properties, err
}
