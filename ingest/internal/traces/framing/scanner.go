package framing

import "toolcanary/ingest/internal/traces/jsonval"

// scanner finds where a record ends, by its brackets and without checking the rest. It can go on when more is read.
//
// A record that lacks its end is told by the layout: the next one opens on a line of its own, indented no further.
type scanner struct {
	indent int  // of the record, or -1 if the layout says nothing
	strict bool // such a line ends the record even where JSON would allow a value
	// pause is an offset at which scan stops as if the text ended there, or 0.
	pause int

	offset          int // of the first byte not yet scanned
	depth, deepest  int
	quoted, escaped bool
	last            byte // the last byte outside strings that is not space
	damaged         bool // a string held a line break, so brackets no longer count
	// restart is the offset of the first line break that may have ended the record, or 0.
	restart int
}

type scanOutcome int

const (
	scanMore scanOutcome = iota
	scanWhole
	scanBroken // offset is at the line break before the next record
)

func (s *scanner) scan(text []byte) scanOutcome {
	if s.depth == 0 && s.offset > 0 {
		return scanWhole
	}
	if s.pause > 0 {
		text = text[:min(len(text), s.pause)]
	}
	for ; s.offset < len(text); s.offset++ {
		if s.quoted && !s.skipString(text) {
			return scanMore
		}
		switch c := text[s.offset]; {
		case c == '\n':
			if outcome, stop := s.lineBreak(text); stop {
				return outcome
			}
		case s.damaged || isSpace(c):
		case c == '"':
			s.quoted, s.last = !s.quoted, c
		case jsonval.IsOpener(c):
			s.depth++
			s.deepest, s.last = max(s.deepest, s.depth), c
		case c == '}' || c == ']':
			if s.depth, s.last = s.depth-1, c; s.depth == 0 {
				s.offset++
				return scanWhole
			}
		default:
			s.last = c
		}
	}
	return scanMore
}

// skipString moves to the closing quote or a line break, and reports whether text has one.
func (s *scanner) skipString(text []byte) bool {
	for i := s.offset; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\n', c == '"' && !s.escaped:
			s.offset, s.escaped = i, false
			return true
		default:
			s.escaped = c == '\\' && !s.escaped
		}
	}
	s.offset = len(text)
	return false
}

func (s *scanner) lineBreak(text []byte) (outcome scanOutcome, stop bool) {
	if s.quoted {
		s.quoted, s.damaged = false, true
	}
	if s.indent < 0 {
		return scanBroken, s.damaged
	}
	line := text[s.offset+1:]
	indent := 0
	for indent < len(line) && indent <= s.indent && (line[indent] == ' ' || line[indent] == '\t') {
		indent++
	}
	switch {
	case indent > s.indent:
		return scanMore, false
	case indent == len(line):
		return scanMore, true
	case s.damaged && line[indent] == ']' && indent < s.indent:
		return scanBroken, true
	case !jsonval.IsOpener(line[indent]):
		return scanMore, false
	}
	if s.restart == 0 {
		s.restart = s.offset
	}
	return scanBroken, s.strict || s.damaged || s.last != '[' && s.last != ',' && s.last != ':'
}

// limit returns the limit that the record has broken, which is known if it broke one before.
func (s *scanner) limit(known error) error {
	switch {
	case known != nil:
		return known
	case s.deepest > jsonval.MaxDepth:
		return jsonval.ErrTooDeep
	case s.offset > maxRecord:
		return errTooLarge
	}
	return nil
}
