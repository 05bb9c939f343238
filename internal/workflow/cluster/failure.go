package cluster

import (
	"errors"
	"strings"

	"go.temporal.io/sdk/temporal"

	"toolcanary/internal/rundir"
	"toolcanary/internal/util/fault"
)

const (
	badInputType   = "BadInput"
	unfinishedType = "Unfinished"
	// longestMessage keeps a server's long complaint out of the history.
	longestMessage = 1500
)

// failure is an error as it passes through Temporal.
type failure struct {
	Message  string
	BadInput bool
}

func failureOf(err error) *failure {
	if reported, ok := errors.AsType[*temporal.ApplicationError](err); ok {
		return &failure{Message: reported.Message(), BadInput: reported.Type() == badInputType}
	}
	switch {
	case temporal.IsTimeoutError(err):
		return &failure{Message: "no worker finished the work in time\n  See that a worker runs with this --queue for each model, or allow a longer --deadline."}
	case temporal.IsCanceledError(err) || temporal.IsTerminatedError(err):
		return &failure{Message: "the sweep was cancelled"}
	}
	return &failure{Message: shorten(err.Error()), BadInput: fault.ExitStatus(err) == fault.StatusBadInput && !errors.Is(err, rundir.ErrBusy)}
}

func shorten(message string) string {
	if len(message) > longestMessage {
		message = message[:longestMessage] + "…"
	}
	return strings.ToValidUTF8(message, "")
}

func (f *failure) kind() string {
	if f.BadInput {
		return badInputType
	}
	return unfinishedType
}

// final is the failure as an error that Temporal does not retry.
func (f *failure) final() error {
	return temporal.NewNonRetryableApplicationError(f.Message, f.kind(), nil)
}

// fault is the failure as the command line reports it.
func (f *failure) fault() error {
	if f.BadInput {
		return fault.Input("", f.Message, "")
	}
	return fault.Incomplete(f.Message, "")
}
