package page

import (
	"fmt"
	"slices"
	"strings"

	"toolcanary/internal/util/display"
)

// LaTeX writes a table as a float, shrunk to the line's width if it is wider. name labels a model.
func LaTeX(t Table, name func(model string) string) string {
	const longestUnwrapped = 28
	lines, layout := make([][]string, 1+len(t.Rows)), ""
	for i, head := range t.Head {
		cells, column := t.column(i), "l"
		switch {
		case slices.ContainsFunc(cells, func(c Cell) bool {
			return c.Model == "" && max(len([]rune(c.Text)), len([]rune(c.Note))) > longestUnwrapped
		}):
			column = "p{12em}"
		case slices.ContainsFunc(cells, func(c Cell) bool { return c.Value != nil || c.Lower != nil }):
			column = "r"
		}
		layout, lines[0] = layout+column, append(lines[0], latexText(head))
		for r, cell := range cells {
			lines[1+r] = append(lines[1+r], latexCell(latexText(cell.shown(name)), latexText(cell.Note), column))
		}
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%% Needs \\usepackage[T1]{fontenc} and \\usepackage{booktabs,graphicx}.\n\\begin{table}\n\\centering\n\\caption{%s}\n", latexText(t.Caption))
	fmt.Fprintf(&out, "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%%\n\\begin{tabular}{%s}\n\\toprule\n", layout)
	for r, line := range lines {
		out.WriteString(strings.Join(line, " & ") + " \\\\\n")
		if r == 0 {
			out.WriteString("\\midrule\n")
		}
	}
	return out.String() + "\\bottomrule\n\\end{tabular}}\n\\end{table}\n"
}

func latexCell(text, note, column string) string {
	switch {
	case note == "":
		return text
	case len(column) > 1:
		return `\leavevmode ` + text + `\newline{\scriptsize ` + note + `}`
	}
	return fmt.Sprintf(`\begin{tabular}[t]{@{}%s@{}}%s\\{\scriptsize %s}\end{tabular}`, column, text, note)
}

// Brackets and stars are braced because the \\ before a row would take them for its own.
var latexEscapes = strings.NewReplacer(
	`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "$", `\$`, "&", `\&`, "#", `\#`, "%", `\%`, "_", `\_`,
	"^", `\textasciicircum{}`, "~", `\textasciitilde{}`, "<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`,
	`"`, `\textquotedbl{}`, "`", `\textasciigrave{}`, "[", "{[}", "]", "{]}", "*", "{*}", "--", "-{}-{}",
	"–", "--", "—", "---", "−", "$-$", "…", `\ldots{}`, "χ²", `$\chi^2$`, "ρ", `$\rho$`, "κ", `$\kappa$`, "×", `$\times$`,
	"≤", `$\le$`, "≥", `$\ge$`, "→", `$\to$`,
)

func latexText(text string) string {
	return latexEscapes.Replace(display.Line(strings.Join(strings.Fields(text), " ")))
}
