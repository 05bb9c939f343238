package sandbox

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"toolcanary/internal/rundir/event"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

// refusal is the error that a server gives before it runs a tool. It never
// names a real tool, because a canary passes its source's errors on.
func refusal(format string, values ...any) Result {
	return Result{Text: fmt.Sprintf(format, values...), IsError: true, Source: event.FromHarness}
}

// parseArguments returns an object with sorted keys, so that spelling a call
// another way does not change its result. No text at all means no arguments.
func parseArguments(text string) (*tree.Node, error) {
	if strings.TrimSpace(text) == "" {
		return tree.NewObject(), nil
	}
	args := tree.Raw(text).Node()
	if args == nil {
		return nil, errors.New("they are not valid JSON")
	}
	if !args.Is(tree.Object) {
		return nil, errors.New("they must be a JSON object")
	}
	return pool.SortKeys(args), nil
}

func checkRequired(required tool.Requirements, args *tree.Node) error {
	const mostNamed = 10
	missing := required.Missing(args)
	for i, name := range missing {
		missing[i] = strconv.Quote(name)
	}
	switch len(missing) {
	case 0:
		return nil
	case 1:
		return errors.New("missing required parameter " + missing[0])
	}
	return errors.New("missing required parameters " + strings.Join(missing[:min(len(missing), mostNamed)], ", "))
}
