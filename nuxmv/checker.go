package nuxmv

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"toolcanary/internal/util/fault"
)

// DefaultTimeLimit is how long an installed checker may take over one SMV file.
const DefaultTimeLimit = time.Minute

// checkerVariable matches what a checker inherits: enough to find its libraries, and no key, since its complaints are stored.
var checkerVariable = regexp.MustCompile(`^(?i:PATH|HOME|TMPDIR|TE?MP|SYSTEMROOT|DOCKER_HOST|(DY)?LD_LIBRARY_PATH|(NuSMV|nuXmv)_\w+)=`)

// checker is an installed nuXmv or NuSMV.
type checker struct {
	program string
	limit   time.Duration
}

// findChecker returns nil when only the check in process is wanted.
func findChecker(name string, limit time.Duration) (*checker, error) {
	if limit < 0 {
		return nil, fault.Input("--checker-timeout", "the time limit is negative", "Give one such as 30s or 5m.")
	}
	candidates := []string{name}
	switch strings.ToLower(name) {
	case "", "builtin":
		return nil, nil
	case "nuxmv":
		candidates = []string{"nuXmv", "nuxmv", "NuSMV", "nusmv"}
	case "nusmv":
		candidates = []string{"NuSMV", "nusmv"}
	}
	for _, candidate := range candidates {
		if program, err := exec.LookPath(candidate); err == nil {
			return &checker{program, cmp.Or(limit, DefaultTimeLimit)}, nil
		}
	}
	return nil, fault.Input("--checker", "found no program to run as "+strings.Join(candidates, " or "),
		"Install nuXmv or NuSMV and give nuxmv, nusmv or its path. Without --checker, verify checks in process and needs neither.")
}

// run asks for each property by name, since the results come without names and otherwise in the program's own order.
// If the program fails in any way, none of its answers is taken.
func (c *checker) run(ctx context.Context, file string, properties []smvProperty) (checkerOutput, error) {
	path, err := filepath.Abs(file) // so that it cannot read as an option
	if err != nil {
		return checkerOutput{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, c.limit)
	defer cancel()
	command := exec.CommandContext(ctx, c.program, "-int", path)
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return !checkerVariable.MatchString(variable) })
	var output cappedBuffer
	command.Stdin, command.Stdout, command.Stderr, command.WaitDelay = strings.NewReader(script(properties)), &output, &output, time.Second
	name := filepath.Base(c.program)
	switch err = command.Run(); {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return checkerOutput{}, fmt.Errorf("%s took longer than %s", name, c.limit)
	case err != nil:
		return checkerOutput{}, fmt.Errorf("%s failed (%w)%s", name, err, complaint(output.text.String()))
	}
	answers, err := readCheckerOutput(output.text.String(), properties)
	if err != nil {
		return checkerOutput{}, fmt.Errorf("%s %w", name, err)
	}
	answers.version = cmp.Or(answers.version, name)
	return answers, nil
}

func script(properties []smvProperty) string {
	var text strings.Builder
	text.WriteString("set on_failure_script_quits\ngo\n")
	for _, p := range properties {
		command := "check_ltlspec"
		if p.CTL {
			command = "check_ctlspec"
		}
		fmt.Fprintf(&text, "echo %s%s\n%s -P %s\n", marker, p.Name, command, p.Name)
	}
	return text.String() + "echo " + marker + lastMarker + "\nquit\n"
}

// cappedBuffer keeps a program that never stops printing from filling the memory.
type cappedBuffer struct{ text strings.Builder }

func (b *cappedBuffer) Write(p []byte) (int, error) {
	const most = 64 << 20
	if b.text.Len()+len(p) > most {
		return 0, errors.New("it printed more than 64 MiB")
	}
	return b.text.Write(p)
}
