// Package render writes a comparison or a test for the terminal, a pull request, a CI system or a script.
package render

import (
	"strings"

	"toolcanary/analyze/internal/compare"
	"toolcanary/analyze/internal/page"
)

// Formats holds each way to write a result, by its name on the command line.
var Formats = map[string]func(*compare.Result) ([]byte, error){
	"terminal": fromText(terminal),
	"markdown": fromText(markdown),
	"junit":    junit,
	"json":     jsonOf[compare.Result],
}

func fromText(write func(*compare.Result) string) func(*compare.Result) ([]byte, error) {
	return func(r *compare.Result) ([]byte, error) { return []byte(write(r)), nil }
}

// asIs names a model: the sections have labelled them already.
func asIs(model string) string { return model }

// terminal ends on the verdict, which is where a reader's eye is when the command returns.
func terminal(r *compare.Result) string {
	var screen page.Screen
	for _, section := range append(details(r), verdict(r)) {
		screen.Summarise(section, asIs)
	}
	return screen.String()
}

func markdown(r *compare.Result) string {
	return comment(append([]page.Section{verdict(r)}, details(r)...))
}

// comment writes the sections under the first one's title, cut to fit a pull request's comment.
func comment(sections []page.Section) string {
	const longestComment = 65_000 // GitHub takes 65,536 characters
	text := page.Markdown(sections[0], 2, asIs)
	for _, section := range sections[1:] {
		text += page.Markdown(section, 3, asIs)
	}
	if len(text) > longestComment {
		text = text[:strings.LastIndexByte(text[:longestComment], '\n')] + "\n\nThe rest is too long for a comment. The JSON output has it all.\n"
	}
	return text
}
