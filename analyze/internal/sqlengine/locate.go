package sqlengine

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Located is an Error with its line in a script.
type Located struct {
	Complaint Error
	Line      int // from 1; the statement's first, where DuckDB names none
}

func (l Located) Error() string { return string(l.Complaint) }
func (l Located) Unwrap() error { return l.Complaint }

var (
	// excerpt ends a message: a line of the statement, and a caret below it.
	excerpt = regexp.MustCompile(`\nLINE (\d+): (.*)\n( *)\^\s*$`)
	// preamble is the space and the comments before a statement's first word.
	preamble = regexp.MustCompile(`^(?:\s|--.*|(?s:/\*.*?\*/))*`)
)

// locate counts the lines of a complaint from the top of the script. DuckDB was given added lines before the statement.
func (s statement) locate(err error, added int) error {
	complaint, ok := errors.AsType[Error](err)
	if !ok {
		return err
	}
	line := s.line + strings.Count(preamble.FindString(s.text), "\n")
	parts := excerpt.FindStringSubmatch(string(complaint))
	if parts == nil {
		return Located{complaint, line}
	}
	message := strings.TrimSuffix(string(complaint), parts[0])
	if n, _ := strconv.Atoi(parts[1]); n > added {
		line = s.line + n - added - 1
		indent := max(0, len(parts[3])-len(parts[1])+len(strconv.Itoa(line)))
		message += fmt.Sprintf("\nLINE %d: %s\n%*s^", line, parts[2], indent, "")
	}
	return Located{Error(strings.TrimSpace(message)), line}
}
