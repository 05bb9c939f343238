// Package version says which toolcanary this is.
package version

import (
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"regexp"
	"runtime/debug"
	"sync"
)

// Rules numbers the rules by which replies are read and trials are scored. Raise it with any change that can
// move a figure of an unchanged model, so that figures from before and after are never taken for a change in
// the model. What does not record a number was made under rules 1.
const Rules = 2

// release is set by the Makefile, through the linker.
var release string

// String is the product version shown to users and written to manifests.
func String() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}

// Build tells two builds apart even when they carry one version, so that a
// rebuilt program never reuses results that older code derived.
func Build() string { return String() + "/" + programHash() }

// goBuildID is the hash of a program's content that the Go linker writes near its start.
var goBuildID = regexp.MustCompile(`[\w-]{20}/[\w-]{20}/[\w-]{20}/[\w-]{20}`)

var programHash = sync.OnceValue(func() string {
	path, err := os.Executable()
	if err != nil {
		return ""
	}
	program, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = program.Close() }()
	return hashOf(program)
})

// hashOf reads all of a program only if it was linked with no build ID, since that takes longer than a small run does.
func hashOf(program io.Reader) string {
	const headSize = 32 << 10
	checksum := crc32.NewIEEE()
	head, _ := io.ReadAll(io.TeeReader(io.LimitReader(program, headSize), checksum))
	if id := goBuildID.Find(head); id != nil {
		return string(id)
	}
	rest, _ := io.Copy(checksum, program) // a short read gives another sum, which only costs a rerun
	return fmt.Sprintf("%d/%08x", rest, checksum.Sum32())
}
