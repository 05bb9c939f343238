package report

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"regexp"

	"toolcanary/analyze/internal/page"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/display"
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
	sample  sample
	Archive *archive // nil until the sample is drawn
}

// WriteHTML writes the report as one file. The same tables give the same bytes.
func (d *Data) WriteHTML(w io.Writer) error { return d.writeHTML(w, largestFile) }

// writeHTML lays the page out twice: first to learn its links and its size, and then with the trials that they lead to.
func (d *Data) writeHTML(w io.Writer, limit int) error {
	// Transcripts share much of their text, so the file has room for more than its size of them.
	doc := &document{run: d.run, sample: sample{strata: map[string]*stratum{}, room: 3 * limit}}
	layout, err := template.New("page.html").Funcs(doc.funcs()).ParseFS(pageFiles, "page/*.html")
	if err != nil {
		return err
	}
	var draft bytes.Buffer
	if err := layout.Execute(&draft, doc); err != nil {
		return err
	}
	if err := doc.sample.draw(d.dir, d.flips); err != nil {
		return err
	}
	kept, _ := doc.sample.ranked()
	if err := addDialogues(d.dir, kept); err != nil {
		return err
	}
	doc.Archive = doc.sample.pack(d.run.Models, limit-draft.Len())
	return layout.Execute(w, doc)
}

func (d *document) funcs() template.FuncMap {
	return template.FuncMap{
		"percent":    page.Percent,
		"interval":   page.Interval,
		"number":     page.Number,
		"counted":    page.Counted,
		"line":       display.Line,
		"shadeOf":    shadeOf,
		"shades":     func() []shade { return shades },
		"types":      func() []pool.Type { return pool.Types },
		"style":      func() template.CSS { return template.CSS(style) },
		"script":     func() template.JS { return template.JS(script) },
		"json":       func(a *archive) template.JS { return template.JS(encode(a)) },
		"svg":        func(f page.Figure) template.HTML { return template.HTML(f.SVG) },
		"policy":     policy,
		"run":        func() run { return d.run },
		"modelNamed": d.modelNamed,
		"link":       d.link,
		"prose":      d.prose,
		"grid":       d.grid,
	}
}

// link is text, with the address of some trials if there are any.
type link struct {
	Text string
	To   template.URL
}

func (d *document) link(to filter, text string) link {
	if len(to) == 0 || text == page.Dash {
		return link{Text: text}
	}
	query := to.query()
	if d.sample.strata[query] == nil {
		d.sample.strata[query] = &stratum{filter: to}
	}
	if d.Archive != nil && d.sample.strata[query].total == 0 {
		return link{Text: text}
	}
	return link{text, template.URL("#trials?" + query)}
}

var trialID = regexp.MustCompile(`\b[0-9a-f]{16}\b`)

// prose links the trial ids in text. Other hashes match no trial, and stay as they are.
func (d *document) prose(text string) (pieces []link) {
	text, from := display.Block(text), 0
	for _, at := range trialID.FindAllStringIndex(text, -1) {
		id := text[at[0]:at[1]]
		pieces, from = append(pieces, link{Text: text[from:at[0]]}, d.link(filter{{byTrial, id}}, id)), at[1]
	}
	return append(pieces, link{Text: text[from:]})
}
