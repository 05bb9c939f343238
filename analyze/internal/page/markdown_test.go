package page

import (
	"html"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	rendering "github.com/yuin/goldmark/renderer/html"

	"toolcanary/internal/util/display"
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

func TestMarkdownKeepsTextAsText(t *testing.T) {
	pieces := []string{
		"a|b", `\|`, "<img src=x>", "[a](http://example.com)", "![b](c)", "www.example.com", "ann@example.com", "**", "_", "~~", "`", "snake_case", "#", "1.", "2)",
		"-", "+", "---", "===", ">", "\n\n", "```\nx\n````", "&amp;", "&#35;", "</details>", "[ ]", "$", "\x1b[2J", `\`, " ", "    ", ":-:", "a", "7", "é",
	}
	random := rand.New(rand.NewPCG(1, 2))
	plain, _ := parsed(t, "plain")
	for round := range 1000 {
		text := pieces[round%len(pieces)]
		for range min(round/len(pieces), random.IntN(4)) {
			text += pieces[random.IntN(len(pieces))]
		}
		want := display.Line(strings.Join(strings.Fields(text), " "))
		// Of its eleven places, the code block and the two cells keep or spell out line breaks.
		if tags, shown := parsed(t, text); want != "" && (!slices.Equal(tags, plain) || strings.Count(shown, want) < 8) {
			t.Errorf("%q became %v, showing %q", text, tags, shown)
		}
	}
}

func TestMarkdownMentionsNobody(t *testing.T) {
	if got := markdownText("@ann, see #12"); got != `@<!-- -->ann, see \#<!-- -->12` {
		t.Errorf("got %s", got)
	}
}

func TestMarkdownOfACard(t *testing.T) {
	card := Card{Title: Cell{Model: "m"}, Blocks: []Block{
		Prose{{Text: "It fell in "}, {Text: "5%", Strong: true}, {Text: " of *all*."}}, Warning("<b>"), Notes{"One.", "Two."},
		Term{Name: Cell{Text: "How sure"}, Prose: Prose{{Text: "Not very."}}},
	}}
	const want = "# Top\n\n## m (baseline)\n\nIt fell in 5% of \\*all\\*.\n\n> \\<b\\>\n\n- One.\n\n- Two.\n\n**How sure:** Not very.\n\n"
	if got := Markdown(Section{Title: "Top", Blocks: []Block{card}}, 1, labelledModel); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}
