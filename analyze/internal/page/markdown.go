package page

import (
	"strings"
	"unicode"

	"toolcanary/internal/util/display"
)

// Markdown writes a section as GitHub reads it, under a heading of that level. name labels a model.
// A figure is left as its caption, because GitHub drops inline SVG.
func Markdown(section Section, level int, name func(model string) string) string {
	m := markdown{level: level, name: name}
	m.heading(level, section.Title)
	var findings []string
	for _, finding := range section.Findings {
		if finding.Model != "" {
			finding.Text = name(finding.Model) + ": " + finding.Text
		}
		findings = append(findings, "- "+markdownText(finding.Text))
	}
	m.part(findings...)
	m.blocks(section.Blocks)
	return m.String()
}

type markdown struct {
	strings.Builder
	level int
	name  func(model string) string
}

// part writes lines, and the empty line that ends them.
func (m *markdown) part(lines ...string) {
	if len(lines) > 0 {
		m.WriteString(strings.Join(lines, "\n") + "\n\n")
	}
}

func (m *markdown) heading(level int, text string) {
	m.part(strings.Repeat("#", min(level, 6)) + " " + markdownText(text))
}

func (m *markdown) blocks(blocks []Block) {
	for _, block := range blocks {
		switch b := block.(type) {
		case Heading:
			m.heading(m.level+1, string(b))
		case Text:
			m.part(markdownText(string(b)))
		case Caveat:
			m.part("> " + markdownText(string(b)))
		case Warning:
			m.part("> " + markdownText(string(b)))
		case Notes:
			for _, note := range b {
				m.part("- " + markdownText(note))
			}
		case Prose:
			m.part(m.prose(b))
		case Term:
			m.part("**" + m.prose(Prose{b.Name}) + ":** " + m.prose(b.Prose))
		case Card:
			m.heading(m.level+1, b.Title.shown(m.name))
			m.blocks(b.Blocks)
		case Code:
			fence := "```"
			for strings.Contains(string(b), fence) {
				fence += "`"
			}
			m.part(fence, strings.TrimRight(display.Block(string(b)), "\n"), fence)
		case Table:
			m.table(b)
		case Figure:
			m.part(markdownText(b.Caption))
		case Fold:
			// Between empty lines the summary is Markdown too, so one way of escaping serves.
			m.part("<details><summary>", "", markdownText(b.Summary), "", "</summary>")
			m.blocks(b.Blocks)
			m.part("</details>")
		}
	}
}

func (m *markdown) prose(pieces Prose) string {
	var text strings.Builder
	for _, piece := range pieces {
		text.WriteString(piece.shown(m.name))
	}
	return markdownText(text.String())
}

func (m *markdown) table(t Table) {
	if len(t.Rows) == 0 {
		return
	}
	if t.Caption != "" {
		m.part(markdownText(t.Caption))
	}
	var lines []string
	for r, row := range t.lines(m.name) {
		for i := range row {
			row[i] = markdownText(row[i])
			if r > 0 && i < len(t.Rows[r-1]) && t.Rows[r-1][i].Bad && row[i] != "" {
				row[i] = "**" + row[i] + "**"
			}
		}
		lines = append(lines, "| "+strings.Join(row, " | ")+" |")
		if r == 0 {
			lines = append(lines, strings.Repeat("|---", len(row))+"|")
		}
	}
	m.part(lines...)
}

// markdownText keeps text on one line, and from becoming markup, a link or a mention.
func markdownText(text string) string {
	// GitHub finds mentions, references and addresses after it has undone backslashes. A comment parts them.
	const apart = "<!-- -->"
	runes := []rune(display.Line(strings.Join(strings.Fields(text), " ")))
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	var out strings.Builder
	onlyDigits := true
	for i, r := range runes {
		startsList := i == 0 && strings.ContainsRune("-+=", r) ||
			i > 0 && onlyDigits && (r == '.' || r == ')') && !inWord(i+1)
		if startsList || strings.ContainsRune("\\`*[]<>|~&#$", r) || r == '_' && (!inWord(i-1) || !inWord(i+1)) {
			out.WriteByte('\\')
		}
		if r == '.' && i >= 3 && strings.EqualFold(string(runes[i-3:i]), "www") || r == '@' && inWord(i-1) {
			out.WriteString(apart)
		}
		out.WriteRune(r)
		if (r == '@' || r == '#') && inWord(i+1) || r == ':' && i+1 < len(runes) && runes[i+1] == '/' {
			out.WriteString(apart)
		}
		onlyDigits = onlyDigits && unicode.IsDigit(r)
	}
	return out.String()
}
