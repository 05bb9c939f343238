package traces

// shelfMemory is how much a shelf holds before it writes to its file.
const shelfMemory = 256 << 10

// shelf keeps texts until they are needed, in a temporary file once there are many. The zero value is ready.
type shelf struct {
	file    *spool
	written int64
	recent  []byte // what follows the file's bytes
}

// extent is where a shelf has a text.
type extent struct{ offset, size int64 }

func (s *shelf) put(text string) (at extent, err error) {
	at = extent{s.written + int64(len(s.recent)), int64(len(text))}
	if s.recent = append(s.recent, text...); len(s.recent) < shelfMemory {
		return at, nil
	}
	if s.file == nil {
		if s.file, err = newSpool(); err != nil {
			return at, err
		}
	}
	_, err = s.file.Write(s.recent)
	s.written, s.recent = at.offset+at.size, s.recent[:0]
	return at, err
}

// get returns a copy, which the caller may keep.
func (s *shelf) get(at extent) ([]byte, error) {
	text := make([]byte, at.size)
	if at.offset >= s.written {
		copy(text, s.recent[at.offset-s.written:])
		return text, nil
	}
	_, err := s.file.ReadAt(text, at.offset)
	return text, err
}

// value reads JSON back. It was read once, so only the disk can fail.
func (s *shelf) value(at extent) (value, error) {
	text, err := s.get(at)
	if err != nil {
		return value{}, err
	}
	return parse(frozen(text))
}

// Close empties the shelf.
func (s *shelf) Close() error {
	file := s.file
	if *s = (shelf{}); file == nil {
		return nil
	}
	return file.Close()
}
