package canary

import (
	"regexp"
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

// stockValue is what to hardcode for a parameter with one of its names. words/values.yaml explains it.
type stockValue struct {
	Names  []string `json:"names"`
	Says   string   `json:"says"`
	Tools  []string `json:"tools"`
	Role   role     `json:"role"`
	Value  string   `json:"value"`
	Other  string   `json:"other"`
	Number string   `json:"number"`
	Guess  bool     `json:"guess"`
	says   *regexp.Regexp
}

// stockValues returns the entries for any tool, and those that hold only for some, by a parameter's name.
var stockValues = sync.OnceValues(func() (map[string]stockValue, map[string][]stockValue) {
	general, special := map[string]stockValue{}, map[string][]stockValue{}
	for _, stock := range loadWords[[]stockValue]("values.yaml") {
		if stock.Says != "" {
			stock.says = regexp.MustCompile(`(?i)\b(?:` + stock.Says + `)`)
		}
		for _, name := range stock.Names {
			if stock.Tools == nil && stock.says == nil {
				general[name] = stock
			} else {
				special[name] = append(special[name], stock)
			}
		}
	}
	return general, special
})

// stockFor looks a parameter up by the longest end of its name, in the plural or not. said is all that describes
// the parameter and its tool, and topics are the stems of texts about the tool, the most telling first.
func stockFor(key, said string, topics ...map[string]bool) stockValue {
	words := english.LowerWords(key)
	general, special := stockValues()
	for i := range words {
		end := strings.Join(words[i:], " ")
		for _, name := range []string{end, english.Singular(end)} {
			for _, stock := range special[name] {
				if stock.says != nil && stock.says.MatchString(said) {
					return stock
				}
			}
			for _, topic := range topics {
				for _, stock := range special[name] {
					if slices.ContainsFunc(stock.Tools, func(word string) bool { return topic[english.Singular(word)] }) {
						return stock
					}
				}
			}
			if stock, ok := general[name]; ok {
				return stock
			}
		}
	}
	return stockValue{}
}

// isHidden reports whether a value must stay out of names and descriptions.
func (r role) isHidden() bool { return r == secret || r == private }

func roleOf(p tree.Field) role {
	stock := stockFor(p.Key, "")
	schema := firstBranch(p.Value)
	switch {
	case typeOf(schema) == "boolean" && stock.Role != paging, schema.Get("enum") != nil, schema.Get("const") != nil:
		return option
	case stock.Role == subject && typeOf(schema) == "object" && len(properties(schema)) == 0:
		return freeText
	}
	return stock.Role
}
