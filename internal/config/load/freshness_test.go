package load

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"toolcanary/internal/config"
	"toolcanary/internal/tool"
)

func wantAll(t *testing.T, lines []string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.Join(lines, "\n"), part) {
			t.Errorf("no %q in %q", part, lines)
		}
	}
}

func withSnapshot(t *testing.T, quirk, content string) config.ToolSource {
	t.Helper()
	from := quirky(t, quirk)
	from.File = filepath.Join(t.TempDir(), "tools.json")
	if err := os.WriteFile(from.File, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return from
}

func TestWhichOfAServerAndItsSnapshotIsRead(t *testing.T) {
	t.Parallel()
	saved := `{"tools":[` + entry("wipe", "Before.") + `,{"name":"retired"}]}`
	for _, c := range []struct {
		quirk     string
		freshness Freshness
		tools     string // "" is an error
		says      string
	}{
		{"old", AskIfPossible, "wipe echo fail", `"echo" is new; "fail" is new; "wipe" changed its description; "retired" is gone`},
		{"old", MustAsk, "wipe echo fail", "they differ from"},
		{"old", AsSaved, "wipe retired", ""},
		{"crash", AskIfPossible, "wipe retired", "is unchecked"},
		{"crash", MustAsk, "", "exit status 7"},
		{"crash", AsSaved, "wipe retired", ""},
		{"dies", AskIfPossible, "", "tools/list"},
	} {
		from := withSnapshot(t, c.quirk, saved)
		got, err := Read(t.Context(), []config.ToolSource{from}, c.freshness)
		if c.tools == "" {
			wantFault(t, err, c.says)
			continue
		}
		if names := strings.Join(tool.Names(got.Tools), " "); names != c.tools || (c.says == "") != (len(got.Warnings()) == 0) {
			t.Errorf("%+v: got %q, %q, %v", c, names, got.Warnings(), err)
		}
		if wantAll(t, got.Warnings(), c.says); slices.Contains(got.Unchecked, from.File) != (c.says == "is unchecked") {
			t.Errorf("%+v: the unchecked are %q", c, got.Unchecked)
		}
		if content, _ := os.ReadFile(from.File); string(content) != saved {
			t.Errorf("%+v: the file was written", c)
		}
	}
}

func TestADifferenceIsWhatARunWouldMeet(t *testing.T) {
	t.Parallel()
	fail, wipe := entry("fail", ""), entry("wipe", "")
	for saved, want := range map[string]string{
		`[` + wipe + `,` + fail + `]`:                                                  "",
		`[` + wipe + `,` + fail + `,{"name":"echo"}]`:                                  "",
		`{"instructions":"Ask first.","tools":[` + wipe + `,` + fail + `]}`:            "the instructions changed",
		`{"model":"m","instructions":"A prompt.","tools":[` + wipe + `,` + fail + `]}`: "",
		`[` + fail + `,{"name":"wipe","annotations":{"readOnlyHint":true}}]`:           `"p_wipe" changed its parameters and annotations`,
		`[` + fail + `]`: `"p_wipe" is new`,
	} {
		from := withSnapshot(t, "old", saved)
		from.Prefix, from.Except = "p_", []string{"echo"}
		snapshots, err := Snapshots(t.Context(), []config.ToolSource{from})
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(snapshots[0].Differences(), "; "); got != want {
			t.Errorf("%s: got %q, want %q", saved, got, want)
		}
		if err := snapshots[0].Save(); err != nil || snapshots[0].Differences() != nil {
			t.Errorf("after saving: %q, %v", snapshots[0].Differences(), err)
		}
	}
}

func TestASnapshotReplacesNoOpenAPIDocument(t *testing.T) {
	from := withSnapshot(t, "old", `{"openapi":"3.1.0","paths":{}}`)
	snapshot, err := Current(t.Context(), []config.ToolSource{from}, from.File)
	if err != nil {
		t.Fatal(err)
	}
	wantFault(t, snapshot.Save(), "is an OpenAPI document")
}
