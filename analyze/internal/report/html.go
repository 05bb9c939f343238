package report

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"slices"

	"toolcanary/analyze/internal/page"
	"toolcanary/internal/tool/pool"
)

// largestFile leaves a margin under 10 MB, for the words about the sample.
const largestFile = 9_500_000

var (
	//go:embed page/*.html
	pageFiles embed.FS
	//go:embed page/style.css
	style string
	//go:embed page/trials.js
	script string
)

// policy lets the page use its one style sheet and its one script, which may write no markup, and fetch nothing.
func policy() string {
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	return "default-src 'none'; style-src " + hash(style) + "; script-src " + hash(script) +
		"; img-src data:; require-trusted-types-for 'script'; base-uri 'none'; form-action 'none'"
}

// document is what the templates get.
type document struct {
	run
	Preface  []page.Block
	Results  []page.Section
	Coverage page.Section
	sample   sample
	Archive  *archive // nil until the sample is drawn
}

// WriteHTML writes the report as one file. The same tables give the same bytes.
func (d *Data) WriteHTML(w io.Writer) error { return d.writeHTML(w, largestFile) }

// writeHTML lays the page out twice: first to learn its links and its size, and then with the trials that they lead to.
func (d *Data) writeHTML(w io.Writer, limit int) error {
	// Transcripts share much of their text, so the file has room for more than its size of them.
	doc := &document{run: d.run, sample: sample{strata: map[string]*stratum{}, room: 3 * limit}}
	doc.Preface, doc.Coverage = caveatBlocks(doc.Caveats()), doc.coverageSection()
	doc.Results = slices.Concat([]page.Section{doc.findingsSection()}, doc.twinSections(), doc.canarySections(), doc.ordered())
	sections := page.HTML{RunTags: tagsOf(doc.Caveats()), ModelTags: map[string][]page.Tag{}, Address: doc.address}
	for _, m := range doc.Models {
		sections.ModelTags[m.id] = tagsOf(m.Caveats)
	}
	layout, err := sections.Template().Funcs(frameFuncs).ParseFS(pageFiles, "page/*.html")
	if err != nil {
		return err
	}
	var draft bytes.Buffer
	if err := layout.ExecuteTemplate(&draft, "page.html", doc); err != nil {
		return err
	}
	if err := doc.sample.draw(d); err != nil {
		return err
	}
	kept, _ := doc.sample.ranked()
	if err := addDialogues(d.dir, kept); err != nil {
		return err
	}
	doc.Archive = doc.sample.pack(d.run.Models, limit-draft.Len())
	return layout.ExecuteTemplate(w, "page.html", doc)
}

var frameFuncs = template.FuncMap{
	"number":  page.Number,
	"counted": page.Counted,
	"types":   func() []pool.Type { return pool.Types },
	"style":   func() template.CSS { return template.CSS(style) },
	"script":  func() template.JS { return template.JS(script) },
	"json":    func(a *archive) template.JS { return template.JS(encode(a)) },
	"policy":  policy,
}

// address asks the sample to keep some of these trials. Once the sample is drawn, it is "" if the run has none.
func (d *document) address(trials page.Trials) string {
	to := filterOf(trials)
	if len(to) == 0 {
		return ""
	}
	query := to.query()
	if d.sample.strata[query] == nil {
		d.sample.strata[query] = &stratum{filter: to}
	}
	if d.Archive != nil && d.sample.strata[query].total == 0 {
		return ""
	}
	return "#trials?" + query
}
