package version

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestAProgramsHashIsTheBuildIDThatGoReads(t *testing.T) {
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	id, err := exec.CommandContext(t.Context(), "go", "tool", "buildid", path).Output()
	if err != nil {
		t.Skip(err)
	}
	if got, want := programHash(), strings.TrimSpace(string(id)); want != "" && got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWithNoBuildIDEveryByteCounts(t *testing.T) {
	body := strings.Repeat("x", 1<<20)
	for _, other := range []string{"b" + body + "a", "a" + body + "b"} {
		if hashOf(strings.NewReader(other)) == hashOf(strings.NewReader("a"+body+"a")) {
			t.Error("two programs have one hash")
		}
	}
}
