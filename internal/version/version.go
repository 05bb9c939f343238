// Package version says which toolcanary this is.
package version

import (
	"fmt"
	"os"
	"runtime/debug"
)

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
func Build() string {
	path, err := os.Executable()
	if err != nil {
		return String()
	}
	info, err := os.Stat(path)
	if err != nil {
		return String()
	}
	return fmt.Sprintf("%s/%d/%d", String(), info.Size(), info.ModTime().Unix())
}
