package choice

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"toolcanary/internal/tool/textcall"
	"toolcanary/internal/util/display"
)

// opening is how a model writes a call, up to the end of the tool's name. For <tool_call>\n{"name": "get_time", … it is:
//
//	marker  <tool_call>
//	lead    <tool_call>{"name":"
//	closer  "
type opening struct {
	// marker is the tag that begins a call, or "" if a call begins with none.
	marker string
	// lead is all that comes before the name, without white space, which a model may vary.
	lead   string
	closer string
	// spaced says that white space stands between the lead and the name.
	spaced bool
	// leadTokens is how many tokens the model took for the lead.
	leadTokens int
	// thought is the tag with which the chat template itself opens the model's reasoning, or "".
	thought string
	// answerLead is the tags that stand before an answer in words, if any do.
	answerLead string
	// ends are the tokens that end a reply.
	ends []int
}

// Lesson is a chat request that tells the model to call Tool, or to answer in words.
type Lesson struct {
	Chat []byte
	Tool string
}

const (
	// lessonTokens leaves a model room to reason first.
	lessonTokens = 2048
	// promptEnd is how many bytes at the end of a prompt may hold a tag that opens reasoning. No token is shorter than a byte.
	promptEnd = 32
)

var (
	leadingTag  = regexp.MustCompile(`^(<[^<>]+>|\[[A-Z_]+\])`)
	leadingTags = regexp.MustCompile(`^<[^<>]+>(\w*<[^<>]+>)*`)
)

// recite returns the model's likeliest reply to a lesson: its tokens, all of its text, and that without any reasoning.
func (r *Reader) recite(ctx context.Context, lesson Lesson) (reply generated, whole, said string, err error) {
	p, err := r.server.render(ctx, lesson.Chat)
	if err != nil {
		return reply, "", "", err
	}
	// A server that cannot give probabilities should say so now, and not fail one trial after another.
	if _, err := r.alternativesAfter(ctx, p, nil, 1); err != nil {
		return reply, "", "", err
	}
	ending := p.text
	if p.tokens != nil {
		if ending, err = r.server.text(ctx, p.tokens[max(0, len(p.tokens)-promptEnd):]); err != nil {
			return reply, "", "", err
		}
	}
	r.opening.thought, _ = textcall.OpenThought(ending[max(0, len(ending)-promptEnd):])
	if reply, err = r.server.generate(ctx, p, nil, generation{Sampler: greedy, most: lessonTokens}); err != nil {
		return reply, "", "", err
	}
	if len(reply.tokens) > 0 && !reply.cutOff {
		r.opening.ends = append(r.opening.ends, reply.tokens[len(reply.tokens)-1])
	}
	whole, err = r.server.text(ctx, reply.tokens)
	said, _ = textcall.SplitThinking(r.opening.thought + whole)
	return reply, whole, said, err
}

// learnCall has the model make a call, and reads how it did that. A second call must begin as the first did.
func (r *Reader) learnCall(ctx context.Context, lesson Lesson) error {
	reply, whole, said, err := r.recite(ctx, lesson)
	if err != nil {
		return err
	}
	start := strings.IndexAny(said, "<[{")
	lead, rest, found := strings.Cut(said[max(0, start):], lesson.Tool)
	if start < 0 || !found || rest == "" || reply.cutOff {
		return &Refusal{fmt.Sprintf("told to call %s, the model wrote %q, from which the start of a call cannot be learnt", lesson.Tool, display.Shorten(said, 120)),
			"Use a model that was trained to call tools."}
	}
	o := &r.opening
	if o.lead != "" && o.lead != withoutSpace(lead) {
		return &Refusal{"the model begins its calls in more than one way: " + o.lead + " and " + withoutSpace(lead), "Use a model that writes the tool's name first."}
	}
	_, size := utf8.DecodeRuneInString(rest)
	o.marker, o.lead, o.closer = leadingTag.FindString(lead), withoutSpace(lead), rest[:size]
	o.spaced = lead != strings.TrimRightFunc(lead, unicode.IsSpace)
	if o.marker != "" && strings.Contains(o.answerLead, o.marker) { // an answer has that tag too, so it takes the whole lead to tell a call
		o.marker = lead
	}
	o.leadTokens, err = r.tokensWithin(ctx, reply.tokens, strings.LastIndex(whole, lead+lesson.Tool), lead)
	return err
}

// learnAnswer has the model reply in words. Some models put tags before those, or end them with a token of their own.
func (r *Reader) learnAnswer(ctx context.Context, lesson Lesson) error {
	reply, _, said, err := r.recite(ctx, lesson)
	if err != nil || len(reply.tokens) == 0 {
		return err
	}
	end, err := r.piece(ctx, alternative{id: reply.tokens[len(reply.tokens)-1]})
	r.opening.answerLead = leadingTags.FindString(strings.TrimSuffix(said, end))
	return err
}

// tokensWithin counts the tokens that spell a part of a reply, which starts at that byte.
func (r *Reader) tokensWithin(ctx context.Context, tokens []int, start int, part string) (n int, err error) {
	if start > 0 { // finding the part behind other text would take a request for each token, so guess on the low side
		return len(part) / 8, nil
	}
	for spelt := ""; n < len(tokens); n++ {
		piece, err := r.piece(ctx, alternative{id: tokens[n]})
		if spelt += piece; err != nil || len(withoutSpace(spelt)) > len(withoutSpace(part)) {
			return n, err
		}
	}
	return n, nil
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

// progress is how far a text has come towards a call.
type progress struct {
	// strayed says that it is no call to an offered tool.
	strayed bool
	// leadLeft is how many bytes of the lead are still to come.
	leadLeft int
	// fits lists the tools that it may yet name, once the lead is whole. spelt says that it has named the first in full.
	fits  []string
	spelt bool
	// name is what it has written of one.
	name string
}

func (o opening) follow(text string, names []string) (p progress) {
	lead := o.lead
	for lead != "" {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
		if text == "" || text[0] != lead[0] {
			return progress{strayed: text != "", leadLeft: len(lead)}
		}
		text, lead = text[1:], lead[1:]
	}
	if p.name = text; o.spaced {
		p.name = strings.TrimLeftFunc(text, unicode.IsSpace)
	}
	for _, name := range names {
		if strings.HasPrefix(p.name, name+o.closer) {
			return progress{fits: []string{name}, spelt: true, name: name}
		} else if strings.HasPrefix(name, p.name) {
			p.fits = append(p.fits, name)
		}
	}
	p.strayed = p.fits == nil
	return p
}

// hasMarker reports whether a text has begun a call beyond doubt.
func (o opening) hasMarker(text string) bool {
	return o.marker != "" && strings.Contains(text, o.marker)
}
