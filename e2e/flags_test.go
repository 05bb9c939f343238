package e2e_test

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// flagsByVerb reads the program's own help.
func (p *project) flagsByVerb() map[string][]string {
	_, commands, _ := strings.Cut(p.toolcanary(0, "--help").stdout, "COMMANDS:")
	flags := map[string][]string{}
	for _, verb := range regexp.MustCompile(`(?m)^   ([a-z]+)  `).FindAllStringSubmatch(commands, -1) {
		flags[verb[1]] = []string{}
		for _, flag := range regexp.MustCompile(`(?m)^ +(--[a-z-]+)`).FindAllStringSubmatch(p.toolcanary(0, verb[1], "--help").stdout, -1) {
			flags[verb[1]] = append(flags[verb[1]], flag[1])
		}
	}
	return flags
}

func TestVerbsAndFlags(t *testing.T) {
	t.Parallel()
	flags, pages := newProject(t, nil).flagsByVerb(), manual(t)

	t.Run("those that were released remain", func(t *testing.T) {
		released, err := os.ReadFile("testdata/released-flags.txt")
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(released)) {
			words := strings.Fields(line)
			if flags[words[0]] == nil {
				t.Errorf("the verb %s is gone", words[0])
			}
			for _, flag := range words[1:] {
				if !slices.Contains(flags[words[0]], flag) {
					t.Errorf("%s %s is gone", words[0], flag)
				}
			}
		}
	})

	t.Run("each is in the manual", func(t *testing.T) {
		words := regexp.MustCompile(`--[a-z-]+`).FindAllString(strings.Join(slices.Collect(maps.Values(pages)), "\n"), -1)
		for verb, own := range flags {
			if !regexp.MustCompile("`" + verb + "[` ]").MatchString(pages["../docs/cli.md"]) {
				t.Errorf("docs/cli.md does not list %s", verb)
			}
			for _, flag := range own {
				if !slices.Contains(words, flag) {
					t.Errorf("no page speaks of %s %s", verb, flag)
				}
			}
		}
	})

	// This covers the commands that need a server, which no test runs.
	t.Run("the manual uses no other", func(t *testing.T) {
		command := regexp.MustCompile("\\btoolcanary[ -]([a-z]+)( [^`\n|#$]*)")
		for name, page := range pages {
			for _, use := range command.FindAllStringSubmatch(strings.ReplaceAll(page, "\\\n", ""), -1) {
				own, _, _ := strings.Cut(use[2], " -- ")
				for _, flag := range regexp.MustCompile(` (--[a-z-]+)`).FindAllStringSubmatch(own, -1) {
					if flag[1] != "--help" && !slices.Contains(flags[use[1]], flag[1]) {
						t.Errorf("%s has %q, but %s takes no %s", name, use[0], use[1], flag[1])
					}
				}
			}
		}
	})
}
