package load

import (
	"os"
	"runtime"
	"strings"
)

// The variables that the official Python and TypeScript SDKs pass on to a server. On Windows each has one that the other lacks.
var (
	inheritedOnUnix    = []string{"HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER"}
	inheritedOnWindows = []string{
		"APPDATA", "HOMEDRIVE", "HOMEPATH", "LOCALAPPDATA", "PATH", "PATHEXT", "PROCESSOR_ARCHITECTURE", "PROGRAMFILES",
		"SYSTEMDRIVE", "SYSTEMROOT", "TEMP", "USERNAME", "USERPROFILE",
	}
)

// environment is all that a server's process gets: the few inherited variables, and own. It never gets the model's key.
func environment(own map[string]string) []string {
	inherited := inheritedOnUnix
	if runtime.GOOS == "windows" {
		inherited = inheritedOnWindows
	}
	variables := []string{} // nil would give the process every variable
	for _, name := range inherited {
		// A value that starts with () is a shell function.
		if value, set := os.LookupEnv(name); set && !strings.HasPrefix(value, "()") {
			variables = append(variables, name+"="+value)
		}
	}
	for name, value := range own {
		variables = append(variables, name+"="+value)
	}
	return variables
}
