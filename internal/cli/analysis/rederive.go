package analysis

import (
	"context"
	"slices"

	"toolcanary/analyze"
	"toolcanary/ingest"
	verbs "toolcanary/internal/cli"
	"toolcanary/internal/config"
	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/table"
	"toolcanary/nuxmv"
)

// rescore scores a stored run as this version does. Ingest removes the verdicts and
// the report of the old tables, so a run that had them gets them back.
func rescore(ctx context.Context, root string) error {
	dir, err := rundir.Open(root)
	if err != nil {
		return err
	}
	if !dir.Exists(rundir.ReportFile) {
		return ingest.Run(ctx, ingest.Options{Dir: root})
	}
	properties, _ := propertiesFromFlags(dir) // verdicts that cannot be read are made again without them
	if err := ingest.Run(ctx, ingest.Options{Dir: root}); err != nil || dir.Exists(rundir.ReportFile) {
		return err
	}
	return reportAgain(ctx, root, properties)
}

// reportAgain runs verify and analyze for their files, whatever their verdicts.
func reportAgain(ctx context.Context, root string, properties []config.Property) error {
	if err := nuxmv.Run(ctx, nuxmv.Options{Dir: root, Properties: properties}); !verbs.LeavesAReport(err) {
		return err
	}
	if err := analyze.Run(ctx, analyze.Options{Dir: root}); !verbs.LeavesAReport(err) {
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
