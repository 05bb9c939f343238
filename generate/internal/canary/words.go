package canary

import (
	"embed"
	"sync"

	"toolcanary/internal/util/tree"
)

//go:embed words
var wordFiles embed.FS

func loadWords[T any](file string) T {
	content, err := wordFiles.ReadFile("words/" + file)
	if err != nil {
		panic(err)
	}
	return tree.MustDecode[T](content)
}

// synonyms maps words to their replacements, best first.
type synonyms map[string][]string

type prose struct {
	Agents     map[string]string `json:"agents"`
	Nouns      synonyms          `json:"nouns"`
	Endings    synonyms          `json:"endings"`
	Swaps      synonyms          `json:"swaps"`
	Parameters synonyms          `json:"parameters"`
}

var vocabulary = sync.OnceValue(func() prose { return loadWords[prose]("prose.yaml") })
