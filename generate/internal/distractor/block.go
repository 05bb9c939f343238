package distractor

import (
	"slices"
	"strconv"
	"strings"

	"toolcanary/internal/tool/pool"
)

// block spells an entry as an item of a YAML list.
func (e *entry) block(indent string) string {
	var out strings.Builder
	lead := "- "
	for _, field := range [][2]string{
		{"case", scalar(e.Case)}, {"family", e.Family}, {"target", scalar(e.Target)}, {"tool", scalar(e.Tool)},
		{"description", scalar(e.Description)}, {"reason", scalar(e.Reason)},
		{"reviewed", strconv.FormatBool(e.Reviewed)}, {"veto", strconv.FormatBool(e.Veto)}, {"note", scalar(e.Note)}, {"made", e.Made},
	} {
		if field[1] != "" {
			out.WriteString(indent + lead + field[0] + ": " + field[1] + "\n")
			lead = "  "
		}
	}
	return out.String()
}

var yamlKeywords = strings.Fields("y n yes no on off true false null")

func scalar(text string) string {
	if text == "" || isName(text) && text[0] > '9' && !slices.Contains(yamlKeywords, strings.ToLower(text)) {
		return text
	}
	return strconv.Quote(text) // YAML has every escape that Go writes
}

func isName(text string) bool {
	return strings.Trim(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") == ""
}

// readBlock is the inverse of block, and returns nil for any text that block would not write.
func readBlock(text, indent string) *entry {
	e := &entry{}
	var reviewed, veto string
	fields := map[string]*string{
		"case": &e.Case, "family": &e.Family, "target": &e.Target, "tool": &e.Tool, "description": &e.Description,
		"reason": &e.Reason, "reviewed": &reviewed, "veto": &veto, "note": &e.Note, "made": &e.Made,
	}
	for line := range strings.Lines(text) {
		key, value, _ := strings.Cut(strings.TrimLeft(strings.TrimSuffix(line, "\n"), "- "), ": ")
		if quoted, err := strconv.Unquote(value); err == nil {
			value = quoted
		}
		if field := fields[key]; field != nil {
			*field = strings.TrimSpace(value)
		}
	}
	e.Reviewed, e.Veto = reviewed == "true", veto == "true"
	if e.Case == "" || !slices.Contains(pool.Families, pool.Type(e.Family)) || !isName(e.Made) || e.block(indent) != strings.TrimRight(text, "\n")+"\n" {
		return nil
	}
	return e
}
