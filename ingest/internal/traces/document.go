package traces

import "slices"

// largeDocument is the size past which a record that holds a list of parts is read a part at a time.
const largeDocument = 4 << 20

// document reads such a record.
type document struct {
	// lists are the format's.
	lists [][]string
	// part decodes an element of the innermost list, as a format does a record.
	part func(record) step
	// end runs after the parts, even if the document breaks off.
	end func(file string, out *output) error
}

func (d *document) decode(at Place, f frame) []outcome {
	found := outcome{at: at, err: f.err, claimed: true, size: len(f.text)}
	if f.isEnd {
		outcomes := []outcome{{at: at, step: func(out *output) error { return d.end(at.File, out) }, claimed: true}}
		if f.err != nil {
			outcomes = append(outcomes, found)
		}
		return outcomes
	}
	var v value
	if found.err == nil {
		v, found.err = parse(f.text)
	}
	if found.err == nil {
		found.step = d.part(record{value: v, place: at})
	}
	return []outcome{found}
}

// openDocument passes the head of the record that rest begins with, up to its list, if a format can read it in parts.
func (f *framer) openDocument() *document {
	for _, format := range f.formats {
		if format.lists == nil || f.rest()[0] != '{' {
			continue
		}
		n, isList := f.seekList(1, format.lists[0])
		if !isList {
			continue
		}
		if head, err := parse(string(f.rest()[:n]) + "]}"); err == nil && format.claims(head) {
			f.advance(n)
			d := format.open(head)
			d.lists = format.lists
			return &d
		}
	}
	return nil
}

// seekList looks among the members of an open object. It returns the offset after the bracket of an array under one
// of the keys, or else after the object, or 0 if that has no end within maxRecord.
func (f *framer) seekList(from int, keys []string) (offset int, isList bool) {
	var depth, keyStart, keyEnd int
	for i := from; i < maxRecord && f.has(i+1); i++ {
		switch c := f.rest()[i]; {
		case c == '"':
			s := scanner{offset: i + 1}
			for !s.skipString(f.rest()) {
				if s.offset > maxRecord || !f.fill() {
					return 0, false
				}
			}
			if keyStart, keyEnd, i = i+1, s.offset, s.offset; f.rest()[i] != '"' {
				return 0, false
			}
		case c == '[' && depth == 0 && slices.Contains(keys, string(f.rest()[keyStart:keyEnd])):
			return i + 1, true
		case isOpener(c):
			depth++
		case c == '}' || c == ']':
			if depth--; depth < 0 {
				return i + 1, false
			}
		}
	}
	return 0, false
}

// unfolding yields the parts of one document.
type unfolding struct {
	*framer
	*document
	margin int // the document's own indent
	yield  func(frame) bool
	// fault is where and why the parts ended early.
	fault frame
}

// unfold yields the parts of a document whose head has been passed, and returns the frame that ends it.
func (f *framer) unfold(d *document, margin int, yield func(frame) bool) frame {
	u := unfolding{framer: f, document: d, margin: margin, yield: yield}
	f.byLines = !u.list(0) || !u.object(0)
	if f.byLines && u.fault.err == nil {
		if u.fault = (frame{line: f.line, err: errBroken}); !f.has(1) {
			u.fault.err = errCutOff
		}
	}
	u.fault.document, u.fault.isEnd = d, true
	return u.fault
}

// object passes the rest of an object that may have the list of this level, and reports whether it was whole.
func (u *unfolding) object(level int) bool {
	for {
		n, isList := u.seekList(0, u.lists[level])
		if n == 0 {
			return false
		}
		if u.advance(n); !isList || !u.list(level) {
			return !isList
		}
	}
}

// list passes the rest of an array, and reports whether it was whole.
func (u *unfolding) list(level int) bool {
	for parted := true; ; parted = u.commaFollows() {
		switch {
		case !u.skipSpace():
			return false
		case u.rest()[0] == ']':
			u.advance(1)
			return true
		case u.rest()[0] != '{' || !parted:
			return false
		case level < len(u.lists)-1:
			if u.advance(1); !u.object(level + 1) {
				return false
			}
		case !u.nextPart():
			return false
		}
	}
}

func (u *unfolding) commaFollows() bool {
	i := 0
	for i < smallRecord && u.has(i+1) && isSpace(u.rest()[i]) {
		i++
	}
	return u.has(i+1) && u.rest()[i] == ','
}

func (u *unfolding) nextPart() bool {
	found := u.scanned(u.newScanner(max(u.indent, u.margin)))
	if found.document = u.document; found.breaksOff() {
		u.fault = found
		return false
	}
	return u.yield(found)
}
