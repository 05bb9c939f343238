package tree

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"toolcanary/internal/util/display"
)

var (
	plainWord = regexp.MustCompile(`^[A-Za-z_/][\w./-]*$`)
	notText   = regexp.MustCompile(`(?i)^(null|true|false|yes|no|on|off|y|n|nan|inf|_.*)$`)
	// unsafeRunes are those that JSON leaves as they are, and that some YAML readers refuse or break a line at, or that turn a terminal's text around.
	unsafeRunes = regexp.MustCompile(`[\x{7f}-\x{9f}\x{61c}\x{200e}\x{200f}\x{202a}-\x{202e}\x{2066}-\x{2069}\x{feff}\x{fffe}\x{ffff}]`)
)

// FlowYAML writes a text or a node as YAML on one line, with quotes wherever they may be needed.
func FlowYAML(value any) string {
	n, isNode := value.(*Node)
	if !isNode {
		n = NewString(fmt.Sprint(value))
	}
	var parts []string
	for _, item := range n.Items {
		parts = append(parts, FlowYAML(item))
	}
	for _, field := range n.Fields {
		parts = append(parts, FlowYAML(field.Key)+": "+FlowYAML(field.Value))
	}
	switch {
	case n.Is(List):
		return "[" + strings.Join(parts, ", ") + "]"
	case n.Is(Object):
		return "{" + strings.Join(parts, ", ") + "}"
	case plainWord.MatchString(n.Str()) && !notText.MatchString(n.Text):
		return n.Text
	}
	return unsafeRunes.ReplaceAllStringFunc(string(n.Raw()), func(r string) string { return fmt.Sprintf(`\u%04x`, []rune(r)[0]) })
}

// YAMLComment is text as it may follow a #.
func YAMLComment(text string) string {
	return notInYAML.ReplaceAllString(display.Line(strings.Join(strings.Fields(strings.ToValidUTF8(text, "?")), " ")), "?")
}

// YAMLValue is FlowYAML for what follows a key, but gives text with line breaks or quotes as a block, where it needs no escapes.
// The block's lines begin with indent, which must be deeper than the key.
func YAMLValue(n *Node, indent string) string {
	body, endsLine := strings.CutSuffix(n.Str(), "\n")
	hidden := func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) || r == unicode.ReplacementChar }
	if !strings.ContainsAny(body, "\n\"") || body != strings.TrimSpace(body) || strings.Contains(body, " \n") || strings.ContainsFunc(body, hidden) {
		return FlowYAML(n)
	}
	block := "|-"
	if endsLine {
		block = "|"
	}
	var lines strings.Builder
	for line := range strings.SplitSeq(body, "\n") {
		lines.WriteString(strings.TrimRight("\n"+indent+line, " "))
	}
	return block + lines.String()
}
