package csvfile

import "strings"

// Field writes text as a field of CSV. What a spreadsheet would read as a formula gets an
// apostrophe first: also after spaces, which an import may trim, and in the full-width signs
// that East Asian versions accept. Semicolons and tabs are quoted too, because some
// spreadsheets start a new cell at them. Write numbers without it, so that they stay numbers.
func Field(text string) string {
	if strings.IndexAny(strings.TrimLeft(text, " "), "=+-@＝＋－＠\t\r\n") == 0 {
		text = "'" + text
	}
	if text == "" || strings.ContainsAny(text, ",;\t\"\r\n") {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}
