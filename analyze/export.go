package analyze

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"toolcanary/analyze/internal/figure"
	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/study"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
)

// exportFormats are also the files' extensions.
var exportFormats = []string{"csv", "md", "tex", "svg", "png"}

// ExportOptions says which run's tables and figures to write, and where. A nil writer discards.
type ExportOptions struct {
	Dir     string
	To      string   // a folder; the default is export, in the run
	Formats []string // csv, md, tex, svg or png; the default is all
	// BesidePaper adds the figures that the paper states, as the config key beside_paper does.
	BesidePaper bool
	Refresh     Refresh
	Out         io.Writer // gets the path of each file
	Log         io.Writer
}

// Export writes the benchmark's tables and figures, a file for each in each format. It needs analyze.
func Export(ctx context.Context, opts ExportOptions) error {
	formats, err := chooseFormats(opts.Formats)
	if err != nil {
		return err
	}
	dir, err := rundir.Open(opts.Dir)
	if err != nil {
		return err
	}
	folder := cmp.Or(opts.To, dir.LocalPath("export"))
	if dir, err = opts.Refresh.ifStale(ctx, dir, table.Check(dir, rundir.Analyze)); err != nil {
		return err
	}
	results, err := study.Load(dir)
	if err != nil {
		return err
	}
	results.BesidePaper = results.BesidePaper || opts.BesidePaper
	exhibits := results.Exhibits()
	if len(exhibits) == 0 {
		return fault.Input(opts.Dir, "the run has no trial of the canary benchmark", "Add declared to the config's conditions, or export any view with toolcanary query --format csv.")
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return fault.Input(folder, "cannot be made a folder: "+err.Error(), "Name another with --out DIR.")
	}
	for _, e := range exhibits {
		if e.Missing != "" {
			older, _ := filepath.Glob(filepath.Join(folder, e.Name+".*"))
			fmt.Fprintln(orDiscard(opts.Log), "export: left out:", e.Missing+strings.Repeat(" Its files in the folder are from an earlier export.", min(len(older), 1)))
		}
		for _, format := range formats {
			content, err := exportAs(e, format, results.Label)
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			if path := filepath.Join(folder, e.Name+"."+format); content != nil {
				if err := rundir.CommitFile(path, rundir.Bytes(content)); err != nil {
					return err
				}
				fmt.Fprintln(orDiscard(opts.Out), display.Line(path))
			}
		}
	}
	return nil
}

func chooseFormats(written []string) (formats []string, err error) {
	for _, list := range written {
		for format := range strings.SplitSeq(strings.ToLower(list), ",") {
			format = strings.NewReplacer("markdown", "md", "latex", "tex").Replace(strings.TrimSpace(format))
			if !slices.Contains(exportFormats, format) {
				return nil, fault.Input("--format", fmt.Sprintf("unknown format %q", format), fault.Suggest(format, exportFormats))
			}
			formats = append(formats, format)
		}
	}
	return slices.DeleteFunc(slices.Clone(exportFormats), func(format string) bool { return formats != nil && !slices.Contains(formats, format) }), nil
}

// exportAs returns nothing for a format that does not suit the exhibit.
func exportAs(e study.Exhibit, format string, label func(model string) string) ([]byte, error) {
	switch {
	case e.Table != nil && format == "csv":
		// Without the byte order mark, Excel reads UTF-8 as a local code page.
		return []byte("\ufeff" + page.CSV(*e.Table, label)), nil
	case e.Table != nil && format == "md":
		return []byte(page.Markdown(page.Section{Title: e.Title(), Blocks: []page.Block{*e.Table}}, 1, label)), nil
	case e.Table != nil && format == "tex":
		// LaTeX numbers its tables itself.
		unnumbered := *e.Table
		unnumbered.Caption = strings.TrimPrefix(e.Caption, e.Title()+". ")
		return []byte(page.LaTeX(unnumbered, label)), nil
	case e.Chart != nil && format == "svg":
		return figure.SVG(e.Chart, e.Caption), nil
	case e.Chart != nil && format == "png":
		return figure.PNG(e.Chart)
	}
	return nil, nil
}
