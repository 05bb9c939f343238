package page

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	rendering "github.com/yuin/goldmark/renderer/html"

	"toolcanary/internal/termtext"
)

// parsed returns the tags, and the text between them, that a GitHub-flavoured parser makes of a section with text in every place.
func parsed(t *testing.T, text string) (tags []string, shown string) {
	t.Helper()
	section := Section{Title: text, Findings: []Finding{{Text: text}}, Blocks: []Block{
		Heading(text), Text(text), Caveat(text), Figure{Caption: text},
		Table{Caption: text, Head: []string{text, "b"}, Rows: [][]Cell{{{Text: text}, {Text: "c", Bad: true}}}},
		Fold{Summary: text, Blocks: []Block{Code(text)}},
	}}
	var page strings.Builder
	parser := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(rendering.WithUnsafe()))
	if err := parser.Convert([]byte(Markdown(section, 2, nil)), &page); err != nil {
		t.Fatal(err)
	}
	tag, content := regexp.MustCompile(`<[^>]*>`), strings.ReplaceAll(page.String(), "<!-- -->", "")
	return tag.FindAllString(content, -1), html.UnescapeString(tag.ReplaceAllString(content, ""))
}

func FuzzMarkdownKeepsTextAsText(f *testing.F) {
	for _, text := range []string{
		"a|b", `a\|b`, "<img src=x>", "[a](http://example.com) ![b](c)", "www.example.com", "ann@example.com", "**a** _b_ ~~c~~ `d` snake_case", "# a #", "1. a", "2) b",
		"- a", "+ a", "---", "===", "> a", "a\n\n# b", "```\nx\n````", "&amp; &#35;", "</details>", "[ ] a", "$x$", "\x1b[2J", `a\`, "    a", ":-:",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		want := termtext.Line(strings.Join(strings.Fields(text), " "))
		if want == "" || !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return r == '\r' || r == '\v' || r == '\f' || r == 0x85 }) {
			t.Skip()
		}
		plain, _ := parsed(t, "plain")
		if tags, shown := parsed(t, text); !slices.Equal(tags, plain) || strings.Count(shown, want) < 10 {
			t.Errorf("%q became %v, showing %q", text, tags, shown)
		}
	})
}

func TestMarkdownMentionsNobody(t *testing.T) {
	if got := markdownText("@ann, see #12"); got != `@<!-- -->ann, see \#<!-- -->12` {
		t.Errorf("got %s", got)
	}
}
