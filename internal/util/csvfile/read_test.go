package csvfile

import (
	"bytes"
	"encoding/csv"
	"flag"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"toolcanary/internal/util/fault"
)

func parse(text string) (string, error) {
	rows, err := Parse("s.csv", []byte(text), "id", "text")
	return string(rows.Raw()), err
}

func TestEveryWayOfSavingGivesTheSameRows(t *testing.T) {
	const clean = "id,text\n007,\"Say \"\"é\"\"\"\nb,\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	for name, text := range map[string]string{
		"clean":           clean,
		"BOM and CRLF":    "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16 and tabs": utf16,
		"sep line":        "sep=;\n" + strings.ReplaceAll(clean, ",", ";"),
		"title":           "Our \"best cases, by id,\n,\n\n" + clean,
		"empty margins":   ",,,\n,id,text,\n,007,\"Say \"\"é\"\"\",\n,,,\n,b,,\n",
		"row numbers":     ",id,text\n0,007,\"Say \"\"é\"\"\"\n1,b,\n",
		"typed":           "id , text\n007, Say \"é\"\nb",
		"joined":          "id,text\n007,\"Say \"\"é\"\"\"\nid,text\nb,\n",
	} {
		if got, err := parse(text); err != nil || got != `[{"id":"007","text":"Say \"é\""},{"id":"b"}]` {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                               `: the file is empty`,
		"PK\x03\x04":                        `: this is a spreadsheet's own file.*\n.*CSV UTF-8`,
		"id,text\na,caf\xe9":                `:2:6: byte 0xE9 is not UTF-8`,
		"id,words\na,b":                     `: none of the first 50 lines is a header with the columns id and text`,
		"id,text,Text":                      `:1:9: the header has the column "Text" twice`,
		"Title\nid,text\na,one, two":        `:3:8: the cell "two" stands in no column.*\n.*double quotes`,
		"id,text\na,b\nc,\"open\nd,e\n":     `:3:1: a quote in this row is not closed`,
		"id,text\na,5\" x\nc,\"open\nd,e\n": `:3:1: a quote in this row is not closed`,

		"id,text" + strings.Repeat(",", maxColumns): `:1:1: the file has more than 16384 columns`,
	} {
		if _, err := parse(text); fault.ExitStatus(err) != fault.StatusBadInput || !regexp.MustCompile("^s.csv"+want).MatchString(fmt.Sprint(err)) {
			t.Errorf("%.40q: got %v", text, err)
		}
	}
}

func TestWrittenCellsAreReadBack(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOf(rapid.StringMatching(`[a",;|][a ",;|\t\n]{0,8}[a",;|]`)).Draw(t, "texts")
		var file bytes.Buffer
		w := csv.NewWriter(&file)
		w.Comma = rapid.SampledFrom([]rune(separators)).Draw(t, "separator")
		records := [][]string{{"id", "text"}}
		for _, text := range texts {
			records = append(records, []string{"x", text})
		}
		if err := w.WriteAll(records); err != nil {
			t.Fatal(err)
		}
		rows, err := Parse("s.csv", file.Bytes(), "id", "text")
		if err != nil || len(rows.Items) != len(texts) {
			t.Fatalf("got %s, %v", rows.Raw(), err)
		}
		for i, row := range rows.Items {
			if got := row.Get("text").Str(); got != texts[i] {
				t.Errorf("got %q, want %q", got, texts[i])
			}
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add("Title\nid;text\na;\"b\"\"\nc\"\n;\nd;e\"")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := parse(text); err != nil && fault.ExitStatus(err) != fault.StatusBadInput {
			t.Error(err)
		}
	})
}
