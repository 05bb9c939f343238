//go:build interop

package e2e_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The tutorial's first block of commands runs as it is written, and prints each line that the page quotes.
func TestInteropTheTutorialGoesFromAFailingTestToAPassingGate(t *testing.T) {
	t.Parallel()
	page := manual(t)["../docs/tutorial.md"]
	clone, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	p := newProject(t, nil)
	p.env = []string{"TOOLCANARY=" + clone}
	p.exec(0, "git", "init")
	commands := strings.Split(regexp.MustCompile("(?s)```console\n(.*?)\n```").FindStringSubmatch(page)[1], "\n")
	statuses := []int{0, 0, 1, 0, 0}
	if len(commands) != len(statuses) {
		t.Fatalf("the commands are %q", commands)
	}
	var printed string
	for i, command := range commands {
		printed += p.exec(statuses[i], "sh", "-c", command).stdout
	}
	for _, quoted := range regexp.MustCompile("(?s)```text\n(.*?)\n```").FindAllStringSubmatch(page, -1) {
		p.wantText(printed, strings.Split(quoted[1], "\n")...)
	}
}
