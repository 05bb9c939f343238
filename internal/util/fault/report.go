package fault

import "errors"

// LeavesAReport is true of success, of a blocking check that failed, and of unfinished trials, whose report says it is partial.
func LeavesAReport(err error) bool {
	known, ok := errors.AsType[*Error](err)
	return err == nil || ok && (known.Status == StatusIncomplete || known.Status == StatusFailed)
}
