package queries

import (
	"embed"
	"strings"
)

//go:embed recipes/*.sql
var recipeFiles embed.FS

// Recipe is a named query. Its file's first line is its question, and the comment below says how to read the answer.
type Recipe struct{ Name, Question, Note, SQL string }

// Recipes lists them by name.
func Recipes() (recipes []Recipe) {
	entries, _ := recipeFiles.ReadDir("recipes") // embedded, so it is there
	for _, entry := range entries {
		content, _ := recipeFiles.ReadFile("recipes/" + entry.Name())
		first, rest, _ := strings.Cut(string(content), "\n")
		recipe := Recipe{Name: strings.TrimSuffix(entry.Name(), ".sql")}
		recipe.Question, _ = leadingComment(first)
		recipe.Note, recipe.SQL = leadingComment(rest)
		recipes = append(recipes, recipe)
	}
	return recipes
}
