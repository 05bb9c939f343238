package tool

import (
	"slices"
	"strings"
	"testing"
)

const (
	sound      = "- {name: fine}\n"
	lostOutput = "- {name: render, outputSchema: {properties: {screen: {$ref: '#/$defs/Screen'}}}}\n"
	dangling   = "- {name: filter, inputSchema: {properties: {f: {$ref: '#/$defs/Filter'}}}}\n"
	scalar     = "- {name: echo, inputSchema: {type: string}}\n"
)

func sifted(t *testing.T, list string) ([]Tool, []Flaw, error) {
	t.Helper()
	tools, flaws, err := ReadList(parsed(t, list))
	if err != nil {
		t.Fatal(err)
	}
	return Sift(tools, flaws)
}

func TestABadSchemaCostsOnlyItsTool(t *testing.T) {
	tools, noted, err := sifted(t, sound+lostOutput+dangling+scalar)
	if err != nil || !slices.Equal(Names(tools), []string{"fine", "render"}) || tools[1].OutputSchema != "" {
		t.Fatalf("got %+v, %v", tools, err)
	}
	want := []string{
		`the output schema of "render" is dropped: t:2:61: the $ref "#/$defs/Screen" in "render" points at nothing in the tool's own schema`,
		`the tool "filter" is left out: t:3:55: the $ref "#/$defs/Filter" in "filter" points at nothing in the tool's own schema`,
		`the tool "echo" is left out: t:4:36: the parameters of "echo" are not the JSON schema of an object`,
	}
	if got := Notes(noted); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAnEntryWithNoNameCostsOnlyItself(t *testing.T) {
	tools, noted, err := sifted(t, sound+"- {type: web_search}\n- {name: ping, inputSchema: {type: object, properties: []}}\n")
	if err != nil || !slices.Equal(Names(tools), []string{"fine", "ping"}) || tools[1].Schema != `{"type":"object","properties":{}}` {
		t.Fatalf("got %+v, %v", tools, err)
	}
	if got := Notes(noted); len(got) != 1 || !strings.Contains(got[0], `"(entry 2)" is left out: t:2:4: this tool has no name`) {
		t.Errorf("got %q", got)
	}
}

func TestASourceThatIsMostlyUnusableIsRefused(t *testing.T) {
	for list, want := range map[string]string{dangling: "points at nothing", sound + dangling + scalar: "(2 of this source's 3 tools cannot be read)"} {
		if _, _, err := sifted(t, list); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestADestructiveToolIsNotReadOnly(t *testing.T) {
	tools, err := read(`[{name: a, annotations: {destructiveHint: true}}, {name: b, annotations: {destructiveHint: false}},
  {name: c, annotations: {destructiveHint: true, readOnlyHint: true}}]`)
	if err != nil || tools[0].ReadOnly == nil || *tools[0].ReadOnly || tools[1].ReadOnly != nil || !*tools[2].ReadOnly {
		t.Errorf("got %+v, %v", tools, err)
	}
}
