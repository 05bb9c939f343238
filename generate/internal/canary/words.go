package canary

import (
	"embed"

	"toolcanary/internal/prose"
)

//go:embed words
var wordFiles embed.FS

func loadWords[T any](file string) T {
	content, err := wordFiles.ReadFile("words/" + file)
	if err != nil {
		panic(err)
	}
	return prose.Table[T](content)
}

// synonyms maps words to their replacements, best first.
type synonyms map[string][]string

var english = loadWords[struct {
	Agents     map[string]string `json:"agents"`
	Swaps      synonyms          `json:"swaps"`
	Parameters synonyms          `json:"parameters"`
}]("prose.yaml")
