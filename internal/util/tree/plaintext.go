package tree

// PlainText returns a user's file as Parse sees it: in UTF-8, with LF line ends.
func PlainText(name string, content []byte) ([]byte, error) { return toUTF8(name, content) }
