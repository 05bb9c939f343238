package tree

// Text returns a user's file as UTF-8 with \n line ends, for formats that this package does not parse.
func Text(name string, content []byte) (string, error) {
	text, err := toUTF8(name, content)
	return string(text), err
}
