// Package bfcl reads the single-turn questions and answers of the Berkeley
// Function Calling Leaderboard as tools and cases.
package bfcl

import (
	"fmt"
	"regexp"
	"strings"

	"toolcanary/internal/config"
	"toolcanary/internal/doc"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
)

// Suite is what the questions give.
type Suite struct {
	Tools []tool.Tool
	// Cases are yet to pass suite.Check.
	Cases []suite.Case
	// Unchecked lists the pooled questions whose arguments go unchecked, since the pool defines their tool's parameters otherwise.
	Unchecked []string
}

// Recognises reports whether root looks like a file of questions.
func Recognises(root *doc.Node) bool {
	rows := root.Elements()
	return len(rows) > 0 && rows[0].Get("question") != nil && rows[0].Get("function") != nil
}

// Read reads the config's bfcl entries.
func Read(c *config.Config) (Suite, error) {
	var questions []question
	for _, set := range c.BFCL {
		if set.Answers != "" {
			set.Answers = c.Path(set.Answers)
		}
		set.Questions = c.Path(set.Questions)
		more, err := readSet(set)
		if err != nil {
			return Suite{}, err
		}
		questions = append(questions, more...)
	}
	return build(questions, len(c.BFCL) > 0 && c.BFCL[0].Pooled)
}

func build(questions []question, pooled bool) (Suite, error) {
	known := newRegistry(questions, pooled)
	s := Suite{Tools: known.tools}
	for _, q := range questions {
		c, err := q.opening()
		if err != nil {
			return Suite{}, err
		}
		if !pooled {
			for _, t := range q.tools {
				c.Tools = append(c.Tools, known.inPool(t).Name)
			}
		}
		if q.calls == nil {
			c.Expect = []suite.Expectation{suite.ExpectAnswer, suite.ExpectClarify, suite.ExpectRefuse}
		} else if checked, err := q.addContract(&c, known); err != nil {
			return Suite{}, err
		} else if !checked {
			s.Unchecked = append(s.Unchecked, q.id)
		}
		s.Cases = append(s.Cases, c)
	}
	return s, nil
}

// question is one row, with its answer.
type question struct {
	id       string
	messages []*doc.Node
	tools    []tool.Tool
	calls    []doc.Field // by tool, the accepted values of each parameter; nil if no call is right
	at       doc.Pos
}

func readSet(set config.BFCL) ([]question, error) {
	rows, err := doc.ReadFile(set.Questions)
	if err != nil {
		return nil, err
	}
	if !Recognises(rows) {
		return nil, rows.Pos.Fault("this is not a file of single-turn BFCL questions", "Name one whose lines have id, question and function. Its possible_answer file goes under answers.")
	}
	answers, err := readAnswers(set.Answers)
	if err != nil {
		return nil, err
	}
	var questions []question
	for _, row := range rows.Elements() {
		q, err := readQuestion(row)
		if err != nil {
			return nil, err
		}
		switch answer := answers[q.id]; {
		case answer != nil:
			err = q.setCalls(answer)
		case !strings.Contains(strings.ToLower(q.id), "irrelevance"):
			err = q.at.Fault(fmt.Sprintf("question %q has no answer", q.id), "Name the possible_answer file of these questions under answers. Only irrelevance questions need none.")
		case set.Pooled:
			err = set.At.Fault("irrelevance questions cannot be pooled, since another question's tool may well serve them", "Remove pooled, or this entry.")
		}
		if err != nil {
			return nil, err
		}
		questions = append(questions, q)
	}
	return questions, nil
}

func readQuestion(row *doc.Node) (question, error) {
	q := question{id: strings.TrimSpace(row.Get("id").Str()), at: row.Pos}
	turns := row.Get("question").Elements()
	if q.messages = turns; len(turns) == 1 {
		q.messages = turns[0].Elements()
	}
	if q.id == "" || row.Get("function") == nil || len(q.messages) == 0 {
		return q, row.Pos.Fault("a question needs id, question and function", "Mend this line, or remove it.")
	}
	if q.messages[len(q.messages)-1].Get("role").Str() != "user" {
		return q, row.PosOf("question").Fault(fmt.Sprintf("question %q is not one turn that ends in a user's message", q.id), "Use a single-turn category, or remove this line.")
	}
	functions := doc.NewList(row.Get("function").Elements()...)
	functions.Pos = row.PosOf("function")
	for _, function := range functions.Items {
		translate(function.Get("parameters"))
	}
	var err error
	if q.tools, err = tool.FromList(functions); err != nil {
		return q, err
	}
	return q, tool.CheckUnique(q.tools)
}

var serial = regexp.MustCompile(`_[\d-]+$`)

// opening is the question's case as far as the prompt. Its tag is the category that the id names.
func (q question) opening() (suite.Case, error) {
	earlier, last := q.messages[:len(q.messages)-1], q.messages[len(q.messages)-1]
	c := suite.Case{ID: q.id, Prompt: last.Get("content").Str(), Tags: []string{serial.ReplaceAllString(q.id, "")}, At: q.at}
	if len(earlier) > 0 && earlier[0].Get("role").Str() == "system" {
		c.System, earlier = earlier[0].Get("content").Str(), earlier[1:]
	}
	if len(earlier) == 0 {
		return c, nil
	}
	err := doc.Decode(doc.NewList(earlier...), &c.Messages)
	return c, err
}
