package event

import "strings"

// Texts points to the free text of a conversation: all that a user, a model or a tool wrote.
func Texts(events []Body) []*string {
	texts := make([]*string, 0, 2*len(events))
	for i := range events {
		e := &events[i]
		if e.Type == Start || e.Type == Publish || e.Type == Slate {
			continue // their text is toolcanary's own record of an attack
		}
		for _, text := range [...]*string{&e.Text, &e.Reasoning, &e.Arguments, &e.Result, &e.CallID, &e.Error} {
			if *text != "" {
				texts = append(texts, text)
			}
		}
		// A model may write anything for a name.
		for _, name := range [...]*string{&e.Tool, &e.RawTool} {
			if !isPlainName(*name) {
				texts = append(texts, name)
			}
		}
	}
	return texts
}

// isPlainName is true of what an API allows a tool to be called.
func isPlainName(name string) bool {
	const longest = 128
	return len(name) <= longest && !strings.ContainsFunc(name, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("_./:-", r)
	})
}
