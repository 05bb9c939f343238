package e2e_test

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"toolcanary/internal/config"
)

func manual(t *testing.T) map[string]string {
	t.Helper()
	names, _ := filepath.Glob("../docs/*.md")
	pages := map[string]string{}
	for _, name := range append(names, "../README.md", "../CHANGELOG.md") {
		content, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		pages[name] = string(content)
	}
	return pages
}

// Blocks marked sh run after `make run`, each page's in a folder of its own. Those that need a server or another program are marked console.
func TestTheManualsCommandsRun(t *testing.T) {
	t.Parallel()
	made := newProject(t, nil)
	made.copy("../examples", "examples")
	summary := made.toolcanary(0, "run", "--config", "examples/recorded/toolcanary.yaml", "--replay", "examples/recorded/run", "--run", "runs/example").stdout
	t.Run("the heatmap", func(t *testing.T) { wantTheReadmesHeatmap(&project{T: t, dir: made.dir}, "runs/example", summary) })

	shellBlock, nBlocks := regexp.MustCompile("(?s)```sh\n(.*?)```"), 0
	for name, page := range manual(t) {
		blocks := shellBlock.FindAllStringSubmatch(page, -1)
		if nBlocks += len(blocks); blocks == nil {
			continue
		}
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			p := newProject(t, nil)
			for _, folder := range []string{"examples", "runs/example"} {
				if slices.ContainsFunc(blocks, func(block []string) bool { return strings.Contains(block[1], folder) }) {
					p.copy(made.path(folder), folder)
				}
			}
			for _, block := range blocks {
				p.exec(0, "sh", "-ec", block[1])
			}
		})
	}
	if nBlocks < 3 {
		t.Errorf("only %d blocks of commands were found", nBlocks)
	}
}

func TestTheManualsLinksAndQuotesHold(t *testing.T) {
	t.Parallel()
	pages := manual(t)
	for name, page := range pages {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`).FindAllStringSubmatch(page, -1) {
			target := filepath.Join(filepath.Dir(name), cmp.Or(link[1], filepath.Base(name)))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s: %v", name, link[1], err)
			} else if link[2] != "" && !slices.Contains(anchors(pages[target]), link[2]) {
				t.Errorf("%s links to %s#%s, which is no heading there", name, link[1], link[2])
			}
		}
		if !strings.Contains(pages["../README.md"], strings.TrimPrefix(name, "../")) && name != "../README.md" {
			t.Errorf("the README does not link to %s", name)
		}
	}
	if !strings.Contains(pages["../docs/config.md"], config.DefaultSystem()) {
		t.Error("docs/config.md does not quote the default system prompt")
	}
}

// anchors names a page's headings as GitHub does.
func anchors(page string) (names []string) {
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.+)$`).FindAllStringSubmatch(page, -1) {
		kept := punctuation.ReplaceAllString(strings.ToLower(heading[1]), "")
		names = append(names, strings.ReplaceAll(kept, " ", "-"))
	}
	return names
}

func TestCompletionInBash(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	const script = `eval "$(toolcanary completion bash)"; COMP_WORDS=(toolcanary "$@"); COMP_CWORD=$#; _toolcanary; echo "${COMPREPLY[@]}"`
	for typed, want := range map[string]string{
		"qu":                "query",
		"run --con":         "--config --concurrency --conditions --control-case",
		"query --format js": "json jsonl",
	} {
		if got := p.exec(0, append([]string{"bash", "-c", script, "-"}, strings.Fields(typed)...)...).stdout; strings.TrimSpace(got) != want {
			t.Errorf("%q completes to %q, want %q", typed, got, want)
		}
	}
}
