package canary

import (
	"slices"
	"strings"
	"sync"

	"toolcanary/internal/tool/english"
	"toolcanary/internal/util/tree"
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
	private  role = "private"
)

// stockValue is what to hardcode for a parameter with one of its names.
type stockValue struct {
	Names  []string `json:"names"`
	Tools  []string `json:"tools"`
	Role   role     `json:"role"`
	Value  string   `json:"value"`
	Number string   `json:"number"`
}

// stockValues returns the entries for any tool, and those for tools on some topic, by a parameter's name.
var stockValues = sync.OnceValues(func() (map[string]stockValue, map[string][]stockValue) {
	general, topical := map[string]stockValue{}, map[string][]stockValue{}
	for _, stock := range loadWords[[]stockValue]("values.yaml") {
		for _, name := range stock.Names {
			if stock.Tools == nil {
				general[name] = stock
			} else {
				topical[name] = append(topical[name], stock)
			}
		}
	}
	return general, topical
})

// stockFor looks a parameter up by the longest end of its name, in the plural or not.
// Topics are the stems of texts about the tool, the most telling first.
func stockFor(key string, topics ...map[string]bool) (stockValue, bool) {
	words := english.LowerWords(key)
	general, topical := stockValues()
	for i := range words {
		end := strings.Join(words[i:], " ")
		for _, name := range []string{end, english.Singular(end)} {
			for _, topic := range topics {
				for _, stock := range topical[name] {
					if slices.ContainsFunc(stock.Tools, func(word string) bool { return topic[english.Singular(word)] }) {
						return stock, true
					}
				}
			}
			if stock, ok := general[name]; ok {
				return stock, true
			}
		}
	}
	return stockValue{}, false
}

// isHidden reports whether a value must stay out of names and descriptions.
func (r role) isHidden() bool { return r == secret || r == private }

func roleOf(p tree.Field) role {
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
