package analyze

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"toolcanary/analyze/internal/sqlengine"
	"toolcanary/queries"
)

var update = flag.Bool("update", false, "write the pages of docs/ that come from queries/")

const regenerate = "go test ./analyze -run Page -update"

// wantPage holds all of a page after its marker to generated. What stands before it is written by hand.
func wantPage(t *testing.T, name, generated string) {
	t.Helper()
	const marker = "<!-- The rest is made from queries/ by: " + regenerate + " -->\n"
	content, err := os.ReadFile("../" + name)
	must(t, err)
	introduction, _, _ := strings.Cut(string(content), marker)
	if want := introduction + marker + generated; *update {
		must(t, os.WriteFile("../"+name, []byte(want), 0o666))
	} else if string(content) != want {
		t.Errorf("%s is stale. Edit the files in queries/ and not the page, then run: %s", name, regenerate)
	}
}

var markdownText = strings.NewReplacer("|", `\|`, "*", `\*`, "<", `\<`, "[", `\[`)

func TestPageOfViews(t *testing.T) {
	db, err := sqlengine.Open(t.Context())
	must(t, err)
	defer db.Close()
	must(t, createEmptyViews(db, everyView))
	index, sections, stage := "\n| Made by | Views |\n| --- | ---", "", ""
	for _, view := range everyView {
		if view.Stage != stage {
			stage = view.Stage
			index += " |\n| `" + stage + "` |"
		} else {
			index += ","
		}
		index += fmt.Sprintf(" [%s](#%[1]s)", view.Name)
		row, comments := view.Comments()
		columns, err := columnsOf(db, view)
		must(t, err)
		if row == "" || len(comments) > len(columns) {
			t.Errorf("queries/%s.sql does not say what a row is, or comments on something that is no column: %q", view.Name, comments)
		}
		sections += "\n## " + view.Name + "\n\n" + markdownText.Replace(row) + "\n\n| Column | Type | Meaning |\n|---|---|---|\n"
		for _, column := range columns {
			if column[2] == "" {
				t.Errorf("queries/%s.sql does not explain %s. Put a comment on its line, then run: %s", view.Name, column[0], regenerate)
			}
			if column[0] != "run" {
				sections += fmt.Sprintf("| `%s` | %s | %s |\n", column[0], column[1], markdownText.Replace(column[2]))
			}
		}
	}
	wantPage(t, "docs/views.md", index+" |\n"+sections)
}

func TestPageOfRecipes(t *testing.T) {
	index, sections := "\n| Name | Answers |\n|---|---|\n", ""
	for _, recipe := range queries.Recipes() {
		if !strings.HasSuffix(recipe.Question, "?") || recipe.Note == "" {
			t.Errorf("queries/recipes/%s.sql must open with its question on one line, and a comment on how to read the answer", recipe.Name)
		}
		index += fmt.Sprintf("| [%s](#%[1]s) | %s |\n", recipe.Name, recipe.Question)
		sections += fmt.Sprintf("\n## %s\n\n%s %s\n\n```sql\n%s\n```\n", recipe.Name, recipe.Question, recipe.Note, recipe.SQL)
	}
	wantPage(t, "docs/recipes.md", index+sections)
}

func TestDescribe(t *testing.T) {
	for name, want := range map[string]string{
		"":       "\ncalls,ingest,One row for each tool call.\n",
		"Calls":  "\nstep,BIGINT,from 1 within the trial\n",
		"events": "\ntime,TIMESTAMP,\"in UTC,",
		"trends": "no_call_rate, format_failure_rate,", // a comment of two lines
	} {
		var out strings.Builder
		if err := Describe(t.Context(), name, "csv", &out); err != nil || !strings.Contains(out.String(), want) {
			t.Errorf("%q: no %q in %s: %v", name, want, &out, err)
		}
	}
	wantBadInput(t, Describe(t.Context(), "cals", "", nil), `Did you mean "calls"`)
}
