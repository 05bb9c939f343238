package tree

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"
)

// This file stands between the YAML library's lexer and its parser, and keeps
// from them the input that they get wrong or take quadratic time over.

// maxYAMLKeys limits one block mapping, which the parser reads in quadratic time.
const maxYAMLKeys = 10_000

// hiddenTab stands for a tab inside text. The lexer drops such a tab from plain
// text, and loses its place after one in double quotes.
const hiddenTab = "\uffff"

// hiddenColon stands for the colon before a port. In a list inside braces the lexer would end the URL there.
const hiddenColon = "\ufffe"

var hostAndPort = regexp.MustCompile(`(://[\w.-]+):(\d)`)

// wordThenTab matches a word and the blanks after it, when those hold a tab and more follows on the line.
var wordThenTab = regexp.MustCompile(`\S+ *\t[ \t]*[#:,\]}\n]?`)

func (c *yamlConverter) tokenize(text string) (token.Tokens, error) {
	if c.hidTabs = strings.Contains(text, "\t") && !strings.Contains(text, hiddenTab); c.hidTabs {
		text = wordThenTab.ReplaceAllStringFunc(strings.TrimRight(text, "\t"), func(match string) string {
			word := strings.TrimRight(match, " \t")
			if word == match || word[0] == '&' || strings.ContainsAny(word[len(word)-1:], ":,-[{") {
				return match // the tab may only be parting two tokens
			}
			return strings.ReplaceAll(match, "\t", hiddenTab)
		})
	}
	if c.hidColons = strings.Contains(text, "://") && !strings.Contains(text, hiddenColon); c.hidColons {
		text = hostAndPort.ReplaceAllString(text, "${1}"+hiddenColon+"${2}")
	}
	tokens := lexer.Tokenize(text)
	for i := 1; i < len(tokens); i++ {
		if cutsText(tokens[i-1], tokens[i]) {
			return nil, c.pos(tokens[i]).Fault("YAML reads this # as the start of a comment, which would cut the text short",
				"Put the text in quotes. If it is a comment, put a space after the #.")
		}
	}
	tokens = slices.DeleteFunc(tokens, func(t *token.Token) bool { return t.Type == token.CommentType })
	// The parser silently drops all that follows two --- lines in a row.
	return slices.CompactFunc(tokens, func(a, b *token.Token) bool {
		return a.Type == token.DocumentHeaderType && b.Type == token.DocumentHeaderType
	}), nil
}

// cutsText reports whether comment looks like the rest of a sentence, as in: Close ticket #5120.
func cutsText(text, comment *token.Token) bool {
	if comment.Type != token.CommentType || text.Type != token.StringType || comment.Value == "" || strings.ContainsAny(comment.Value[:1], " \t#") {
		return false
	}
	endsLine := strings.Contains(text.Origin[len(strings.TrimRight(text.Origin, " \t\n")):], "\n")
	return !endsLine && (strings.Contains(text.Value, " ") || strings.ContainsAny(comment.Value[:1], "0123456789"))
}

func (c *yamlConverter) unhide(text string) string {
	if c.hidTabs {
		text = strings.ReplaceAll(text, hiddenTab, "\t")
	}
	if c.hidColons {
		text = strings.ReplaceAll(text, hiddenColon, ":")
	}
	return text
}

// checkSize refuses what is too deep or too wide before the parser spends time and memory on it.
func (c *yamlConverter) checkSize(tokens token.Tokens) error {
	type block struct{ column, keys int }
	var open []block
	brackets := 0
	for i, t := range tokens {
		switch start := t; t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets--
		case token.SequenceEntryType, token.MappingKeyType, token.MappingValueType:
			if brackets > 0 {
				break
			}
			isKey := t.Type == token.MappingValueType && i > 0
			if isKey {
				start = tokens[i-1]
			}
			open = slices.DeleteFunc(open, func(b block) bool { return b.column > start.Position.Column })
			if len(open) == 0 || open[len(open)-1].column < start.Position.Column {
				open = append(open, block{column: start.Position.Column})
			}
			if innermost := &open[len(open)-1]; isKey {
				if innermost.keys++; innermost.keys > maxYAMLKeys {
					return c.pos(start).Fault(fmt.Sprintf("this mapping has more than %d keys", maxYAMLKeys), "Split it, or write the file as JSON.")
				}
			}
		}
		if max(brackets, len(open)) > MaxDepth {
			return errTooDeep(c.pos(t))
		}
	}
	return nil
}

// spellOutNulls gives each empty value a token. The parser would insert them one at a time, moving all later tokens for each.
func spellOutNulls(tokens token.Tokens) token.Tokens {
	spelled := make(token.Tokens, 0, len(tokens))
	brackets := 0
	for i, t := range tokens {
		spelled = append(spelled, t)
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets--
		case token.SequenceEntryType, token.MappingValueType:
			if i > 1 && i+1 < len(tokens) && lacksValue(tokens[i-2], tokens[i-1], t, tokens[i+1], brackets > 0) {
				at := *t.Position
				at.Column++
				spelled = append(spelled, token.New("null", " null", &at))
			}
		}
	}
	return spelled
}

// lacksValue reports whether mark, a dash or the colon after key, surely has nothing after it.
func lacksValue(beforeKey, key, mark, next *token.Token, inBrackets bool) bool {
	switch {
	case inBrackets:
		return mark.Type == token.MappingValueType && (next.Type == token.CollectEntryType || next.Type == token.MappingEndType)
	case next.Position.Line == mark.Position.Line:
		return false
	case mark.Type == token.SequenceEntryType:
		return next.Position.Column <= mark.Position.Column
	}
	keyStartsEntry := key.Position.Line == mark.Position.Line && (beforeKey.Position.Line < key.Position.Line || beforeKey.Type == token.SequenceEntryType)
	return keyStartsEntry && (next.Position.Column < key.Position.Column || next.Position.Column == key.Position.Column && next.Type != token.SequenceEntryType)
}
