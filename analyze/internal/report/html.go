package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"

	"toolcanary/analyze/internal/page"
	"toolcanary/internal/pool"
)

var (
	//go:embed page/*.html
	pageFiles embed.FS
	//go:embed page/style.css
	style string
)

var layout = template.Must(template.New("page.html").Funcs(template.FuncMap{
	"percent":  page.Percent,
	"interval": page.Interval,
	"number":   page.Number,
	"counted":  page.Counted,
	"shadeOf":  shadeOf,
	"shades":   func() []shade { return shades },
	"types":    func() []pool.Type { return pool.Types },
	"style":    func() template.CSS { return template.CSS(style) },
	"svg":      func(f page.Figure) template.HTML { return template.HTML(f.SVG) },
	"policy":   policy,
}).ParseFS(pageFiles, "page/*.html"))

// policy lets the page use its one style sheet, and run or fetch nothing.
func policy() string {
	hash := sha256.Sum256([]byte(style))
	return "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'; base-uri 'none'; form-action 'none'"
}

// WriteHTML writes the report as one file. The same tables give the same bytes.
func (d *Data) WriteHTML(w io.Writer) error { return layout.Execute(w, d.run) }
