package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v3"

	"toolcanary/internal/cli/app"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/workflow/pack"
	"toolcanary/internal/workflow/refresh"
)

func packVerb() *cli.Command {
	verb := app.Stage("pack", "write a run as one archive with checksums", func(ctx context.Context, c *cli.Command) error {
		dir, release, err := table.OpenAfter(rundir.Analyze, c.String("run"))
		if err != nil {
			return err
		}
		defer release()
		root, err := filepath.Abs(c.String("run"))
		if err != nil {
			return err
		}
		out := cmp.Or(c.String("out"), filepath.Base(root)+".zip")
		if filepath.Ext(out) != ".zip" {
			return fault.Input("--out", "the archive's name must end in .zip", "For example: --out run.zip")
		}
		if err := packRun(ctx, dir, out); err != nil {
			return err
		}
		_, err = fmt.Println(display.Line(out))
		return err
	})
	verb.Flags = append(verb.Flags, &cli.StringFlag{Name: "out", Usage: "the zip `FILE` to write", DefaultText: "the run's name with .zip", TakesFile: true})
	return verb
}

// packRun leaves the run as it is. If its record holds a credential, a masked copy is packed, with tables and a report that follow from the copy.
func packRun(ctx context.Context, dir *rundir.Dir, out string) error {
	scratch, err := os.MkdirTemp("", "toolcanary-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	masked, err := pack.CopyMasked(dir, scratch)
	if err != nil {
		return err
	}
	if masked != nil {
		if err := refresh.DeriveCopy(ctx, dir, scratch); err != nil {
			return err
		}
		fmt.Fprintln(os.Stderr, "pack: the run holds credentials or a server's settings. The archive has them masked, and the run is unchanged")
		dir = masked
	}
	return rundir.CommitFile(out, func(w io.Writer) error { return pack.Pack(dir, w) })
}
