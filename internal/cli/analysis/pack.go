package analysis

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"toolcanary/internal/archive"
	verbs "toolcanary/internal/cli"
	"toolcanary/internal/fault"
	"toolcanary/internal/rundir"
	"toolcanary/internal/termtext"
)

func packVerb() *cli.Command {
	verb := verbs.Stage("pack", "write a run as one archive with checksums", func(c *cli.Context) error {
		dir, release, err := rundir.OpenAfter(rundir.Ingest, c.String("run"))
		if err != nil {
			return err
		}
		defer release()
		if !dir.Current(rundir.Analyze) {
			return fault.Input(dir.String(), "the output of analyze is missing or out of date", "Run: toolcanary analyze --run "+dir.String())
		}
		root, err := filepath.Abs(c.String("run"))
		if err != nil {
			return err
		}
		out := cmp.Or(c.String("out"), filepath.Base(root)+".zip")
		if filepath.Ext(out) != ".zip" {
			return fault.Input("--out", "the archive's name must end in .zip", "For example: --out run.zip")
		}
		if err := rundir.CommitFile(out, func(w io.Writer) error { return archive.Pack(dir, w) }); err != nil {
			return err
		}
		_, err = fmt.Println(termtext.Line(out))
		return err
	})
	verb.Flags = append(verb.Flags, &cli.StringFlag{Name: "out", Usage: "the zip `FILE` to write", DefaultText: "the run's name with .zip", TakesFile: true})
	return verb
}
