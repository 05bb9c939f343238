package trace

import (
	"errors"
	"regexp"
	"strings"

	"toolcanary/internal/tool/textcall"
)

// ErrPrintedCall is the only error of Review.
var ErrPrintedCall = errors.New("a reply holds a call as Python prints it, whose name or arguments cannot be read; log the call as JSON")

var (
	// printedCall opens the repr of an SDK's call, such as ResponseFunctionToolCall(name='add', …), on a line or in a list.
	printedCall      = regexp.MustCompile(`(?m)(?:^\[?|\), )[A-Z]?\w*(?:ToolCall|ToolUse|FunctionCall)\w*\(`)
	printedName      = regexp.MustCompile(`\bname='([\w.-]+)'`)
	printedArguments = regexp.MustCompile(`\barguments='((?:[^'\\]|\\.)*)'`)
	pythonEscapes    = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\n`, "\n", `\t`, "\t", `\r`, "\r")
)

// printedCalls reads the calls that a logger wrote as text, because it did not know their class.
func printedCalls(text string) (calls []textcall.Call, err error) {
	if !strings.Contains(text, "Call") && !strings.Contains(text, "ToolUse") || strings.Contains(text, "```") {
		return nil, nil
	}
	for _, fields := range printedCall.Split(text, -1)[1:] {
		name, arguments := printedName.FindStringSubmatch(printedArguments.ReplaceAllString(fields, "")), printedArguments.FindStringSubmatch(fields)
		if name == nil || arguments == nil {
			return nil, ErrPrintedCall
		}
		calls = append(calls, textcall.Call{Name: name[1], RawName: name[1], Arguments: pythonEscapes.Replace(arguments[1])})
	}
	return calls, nil
}
