package trend

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"

	"toolcanary/analyze/internal/page"
)

var (
	//go:embed trends.html
	markup string
	//go:embed trends.css
	style string
)

var layout = template.Must(page.HTML{}.Template().New("trends").Parse(markup))

// WriteHTML writes the sections as one file that runs and fetches nothing.
func WriteHTML(w io.Writer, sections []page.Section) error {
	hash := sha256.Sum256([]byte(style))
	return layout.Execute(w, struct {
		Sections  []page.Section
		Style     template.CSS
		StyleHash string
		Charted   int
	}{sections, template.CSS(style), base64.StdEncoding.EncodeToString(hash[:]), nightsCharted})
}
