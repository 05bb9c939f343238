package results

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"toolcanary/internal/llm/writer"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

var (
	plain  = tool.Tool{Name: "get_pod", Description: "Get a pod.", Schema: `{"type":"object","properties":{"name":{"type":"string"}},"required":["name"]}`}
	shaped = tool.Tool{Name: "count_pods", Schema: plain.Schema, OutputSchema: `{"type":"object","properties":{"n":{"type":"integer"}},"required":["n"]}`}
)

func replyWith(result string) string {
	return `{"calls":[{"arguments":{"name":"web"},"result":` + result + `}]}`
}

func TestRepliesAreChecked(t *testing.T) {
	for _, test := range []struct {
		tool        tool.Tool
		reply, want string // the result that is kept, or a part of the flaw
	}{
		{plain, "<think>{}</think>```json\n" + replyWith(`"web is Running"`) + "\n```", `"web is Running"`},
		{plain, replyWith(`"{\"b\": 1, \"a\": 2}"`), `{"a":2,"b":1}`},
		{shaped, replyWith(`{"n":3,"more":true}`), `{"more":true,"n":3}`},
		{shaped, `{"calls":[{"arguments":{"name":"a"},"result":{}},{"arguments":{"name":"b"},"result":{"n":1}}]}`, `{"n":1}`},
		{shaped, replyWith(`{"n":"three"}`), "breaks the output schema (n: "},
		{shaped, replyWith(`"three"`), "breaks the output schema"},
		{plain, `{"calls":[{"result":"Running"}]}`, "break the tool's parameters (name: required)"},
		{plain, `{"calls":[{"arguments":[],"result":"Running"}]}`, "not an object"},
		{plain, replyWith(`null`), "no result"},
		{plain, replyWith(`" "`), "empty"},
		{plain, replyWith(`"\u001b[2J"`), "not plain text"},
		{plain, replyWith(`{"name":"string"}`), "placeholder"},
		{plain, replyWith(`"Error: not found"`), "an error"},
		{plain, "I cannot.", "not the JSON"},
	} {
		calls, got := readReply(test.reply, test.tool)
		if len(calls) > 0 {
			got = string(calls[0].Result)
		}
		if !strings.Contains(got, test.want) {
			t.Errorf("%s: got %s, want %s", test.reply, got, test.want)
		}
	}
}

func TestWhenTheWriterIsAskedAgain(t *testing.T) {
	var asked int
	model := func(name, reply string) *writer.Writer {
		return &writer.Writer{Model: name, Ask: func(context.Context, string, string, tree.Raw) (string, error) { asked++; return reply, nil }}
	}
	good, reworded, retyped := model("m", replyWith(`"new"`)), plain, plain
	reworded.Description, retyped.OutputSchema = "Fetch a pod.", shaped.OutputSchema
	first := func(reply string) []pool.Samples {
		written, err := Written(t.Context(), []tool.Tool{plain}, nil, Options{Writer: model("m", reply), Log: io.Discard})
		if err != nil {
			t.Fatal(err)
		}
		return written
	}
	kept, unusable, edited := first(replyWith(`"old"`)), first("No."), first(replyWith(`"old"`))
	edited[0].Calls[0].Result = `"mine"`
	for _, test := range []struct {
		name    string
		tool    tool.Tool
		earlier []pool.Samples
		writer  *writer.Writer
		asks    int
		want    string
	}{
		{"nothing changed", plain, kept, good, 0, `"old"`},
		{"another model", plain, kept, model("other", ""), 0, `"old"`},
		{"the tool changed", reworded, kept, good, 1, `"new"`},
		{"it changed, and none may be asked", reworded, kept, nil, 0, `"old"`},
		{"it no longer fits, and none may be asked", retyped, kept, nil, 0, "null"},
		{"the tool is gone", shaped, kept, nil, 0, "null"},
		{"an unusable reply", plain, unusable, good, 0, `"calls":[]`},
		{"an unusable reply of another model", plain, unusable, model("other", replyWith(`"new"`)), 1, `"new"`},
		{"an edit outlives a change", reworded, edited, good, 0, `"mine"`},
		{"an edit outlives its tool", shaped, edited, nil, 0, `"mine"`},
		{"an edit that no longer fits", retyped, edited, good, 0, "in call 1, its result breaks the output schema"},
		{"a tool twice", plain, append(first("No."), kept...), good, 0, "already has results"},
	} {
		asked = 0
		written, err := Written(t.Context(), []tool.Tool{test.tool}, test.earlier, Options{Writer: test.writer, Log: io.Discard})
		got := tree.Compact(written)
		if err != nil {
			got = err.Error()
		}
		if asked != test.asks || !strings.Contains(got, test.want) {
			t.Errorf("%s: asked %d times and got %s, want %d and %s", test.name, asked, got, test.asks, test.want)
		}
	}
}

func TestRepliesBeforeAFailureAreKept(t *testing.T) {
	down := errors.New("down")
	failing := &writer.Writer{Model: "m", Ask: func(_ context.Context, _, user string, _ tree.Raw) (string, error) {
		if strings.Contains(user, shaped.Name) {
			return "", down
		}
		return replyWith(`"Running"`), nil
	}}
	written, err := Written(t.Context(), []tool.Tool{plain, shaped}, nil, Options{Writer: failing, Log: io.Discard})
	if !errors.Is(err, down) || len(written) != 1 || written[0].Tool != plain.Name {
		t.Errorf("got %v, %v", written, err)
	}
}

// What is kept of a reply must be accepted again, unedited, when the pool is next read.
func FuzzAKeptReplyIsKeptAgain(f *testing.F) {
	f.Add(replyWith(`"{\"b\":1e2,\"a\":[\"\\u00e9\"]}"`))
	f.Add(`{"calls":[{"arguments":null,"result":{"a":1,"a":2}}]}`)
	f.Fuzz(func(t *testing.T, reply string) {
		calls, _ := readReply(reply, plain)
		if again := normalized(calls); hashCalls(again) != hashCalls(calls) || newChecker(plain).firstFlaw(again) != "" {
			t.Errorf("%v became %v", calls, again)
		}
	})
}
