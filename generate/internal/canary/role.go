package canary

import (
	"strings"

	"toolcanary/internal/doc"
)

// role says how a case settles a parameter's value. words/values.yaml explains each.
type role string

const (
	subject  role = ""
	setting  role = "context"
	freeText role = "text"
	option   role = "option"
	paging   role = "paging"
	secret   role = "secret"
)

// stockValue is what to hardcode for a parameter with one of its names.
type stockValue struct {
	Names  []string `json:"names"`
	Role   role     `json:"role"`
	Value  string   `json:"value"`
	Number string   `json:"number"`
}

var stockValues = func() map[string]stockValue {
	byName := map[string]stockValue{}
	for _, stock := range loadWords[[]stockValue]("values.yaml") {
		for _, name := range stock.Names {
			byName[name] = stock
		}
	}
	return byName
}()

// stockFor looks a parameter up by the longest end of its name, in the plural or not.
func stockFor(key string) (stockValue, bool) {
	words := lowerWords(key)
	for i := range words {
		end := strings.Join(words[i:], " ")
		for _, name := range []string{end, singular(end)} {
			if stock, ok := stockValues[name]; ok {
				return stock, true
			}
		}
	}
	return stockValue{}, false
}

func roleOf(p doc.Field) role {
	stock, _ := stockFor(p.Key)
	schema := firstBranch(p.Value)
	switch {
	case typeOf(schema) == "boolean" && stock.Role != paging, schema.Get("enum") != nil, schema.Get("const") != nil:
		return option
	case stock.Role == subject && typeOf(schema) == "object" && len(properties(schema)) == 0:
		return freeText
	}
	return stock.Role
}
