package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v3"

	"toolcanary/internal/cli/app"
	"toolcanary/internal/rundir"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/version"
	"toolcanary/internal/workflow/pack"
	"toolcanary/internal/workflow/refresh"
)

func reproduceVerb() *cli.Command {
	return &cli.Command{
		Name: "reproduce", Usage: "make every table again from a run's events, and say whether they match", ArgsUsage: "[ARCHIVE]",
		Flags: []cli.Flag{app.RunFlag(), &cli.StringFlag{Name: "out", Usage: "keep the run that was made again in the new folder `DIR`", TakesFile: true}},
		Action: func(ctx context.Context, c *cli.Command) error {
			if c.NArg() > 1 || c.NArg() == 1 && c.IsSet("run") {
				return fault.Input("", "reproduce takes one archive or one run", "Write either: toolcanary reproduce run.zip, or: toolcanary reproduce --run DIR")
			}
			scratch, err := os.MkdirTemp("", "toolcanary-")
			if err != nil {
				return err
			}
			defer func() { _ = os.RemoveAll(scratch) }()
			published, err := openPublished(cmp.Or(c.Args().First(), c.String("run")), filepath.Join(scratch, "published"), c.NArg() == 0)
			if err != nil {
				return err
			}
			again, err := recompute(ctx, published, cmp.Or(c.String("out"), filepath.Join(scratch, "again")))
			if failure, ok := errors.AsType[*fault.Error](err); ok && strings.HasPrefix(failure.Place, scratch) { // which is gone when the user reads this
				return fault.Input(cmp.Or(c.Args().First(), c.String("run")), filepath.Base(failure.Place)+": "+failure.Problem, "Ask for a whole copy of the run.")
			} else if err != nil {
				return err
			}
			return reportMatches(published, again)
		},
	}
}

func openPublished(path, scratch string, isRun bool) (*rundir.Dir, error) {
	if info, err := os.Stat(path); isRun || err == nil && info.IsDir() {
		return rundir.Open(path)
	}
	return pack.Unpack(path, scratch)
}

// recompute runs only the stages that ask no server and start no program, whatever the run's plan names.
func recompute(ctx context.Context, published *rundir.Dir, root string) (*rundir.Dir, error) {
	if _, err := os.Stat(filepath.Join(root, rundir.ManifestFile)); err == nil {
		return nil, fault.Input(root, "holds a run already", "Name a new folder with --out DIR.")
	}
	again, err := rundir.Create(root)
	if err == nil {
		err = pack.CopyRecord(published, again)
	}
	if err != nil {
		return nil, err
	}
	return again, refresh.DeriveCopy(ctx, published, root)
}

func reportMatches(published, again *rundir.Dir) error {
	matches, err := pack.CompareTables(published, again)
	if err != nil {
		return err
	} else if matches == nil {
		return fault.Input(published.String(), "the run has no tables to compare with", "Make them with ingest, verify and analyze.")
	}
	identical, differing := 0, 0
	var changed, following []string
	for _, match := range matches {
		switch {
		case match.Identical:
			identical++
		case match.Difference != "":
			differing++
			fmt.Println(display.Line(match.Table + " differs: " + match.Difference))
		case match.Changed != nil && match.Follows:
			following = append(following, match.Table)
		case match.Changed != nil:
			changed = append(changed, match.Table+": "+strings.Join(match.Changed, ", "))
		}
	}
	fmt.Printf("%d of %d tables match, %d of them byte for byte\n", len(matches)-differing-len(changed)-len(following), len(matches), identical)
	if changed != nil {
		fmt.Println("These columns come out differently because their method has changed since (see CHANGELOG.md). The rest of each table matches:")
		for _, line := range changed {
			fmt.Println(" ", display.Line(line))
		}
	}
	if following != nil {
		fmt.Println(display.Line("Derived from those, so they differ too, and are not vouched for: " + strings.Join(following, ", ")))
	}
	if differing == 0 {
		return reportGaps(published, again)
	}
	manifest, err := published.Manifest()
	if err != nil {
		return err
	}
	return fault.Failed("the published tables do not follow from the events",
		display.Line(fmt.Sprintf("The run was planned by toolcanary %s, and this is %s. If those differ, try that version before you doubt the run.", manifest.Version, version.String())))
}

// reportGaps says what a match does not vouch for. Neither is a failure, since another version adds tables and words its report anew.
func reportGaps(published, again *rundir.Dir) error {
	unpublished, err := pack.Unpublished(published, again)
	if unpublished != nil {
		fmt.Println("Not published, so not compared:", strings.Join(unpublished, ", "))
	}
	differs, reportErr := pack.ReportDiffers(published, again)
	if differs && reportErr == nil {
		fmt.Println("The published report is not the one that comes out, and is not vouched for. To read this version's, add --out DIR.")
	}
	return cmp.Or(err, reportErr)
}
