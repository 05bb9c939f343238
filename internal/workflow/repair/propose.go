package repair

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"toolcanary/internal/llm/writer"
	"toolcanary/internal/suite"
	"toolcanary/internal/tool"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/tree"
	"toolcanary/internal/workflow/repair/edit"
)

const (
	// In one round, mostConfusions are looked at, and the writer is asked about mostAsked.
	mostConfusions = 500
	mostAsked      = 10
)

// proposer gathers the edits that may be tried.
type proposer struct {
	*edit.Proposer
	kinds  []edit.Kind
	writer *writer.Writer // nil without one
	// hasCases holds the tools that some case takes as right. No other is edited, since nothing would show the harm.
	hasCases map[string]bool
	heldOut  edit.Phrases
	refused  map[edit.Edit]edit.Refusal
}

func (r *repair) newProposer(asked *writer.Writer) *proposer {
	p := &proposer{
		Proposer: edit.NewProposer(r.given.Tools, r.cases[proposeFrom]), kinds: r.Kinds, writer: asked,
		hasCases: r.toolsWithCases(), refused: map[edit.Edit]edit.Refusal{},
	}
	prompts := []string{r.setup.System, r.setup.Instructions}
	for _, c := range r.setup.Cases {
		prompts = append(prompts, c.System)
	}
	p.Prompts = strings.Join(slices.Compact(slices.Sorted(slices.Values(prompts))), "\n")
	for _, source := range r.config.Tools {
		p.Prefixes = append(p.Prefixes, source.Prefix)
	}
	var requests []string
	for _, c := range r.cases[heldOut] {
		for _, turn := range c.UserTurns() {
			requests = append(requests, turn.Prompt)
		}
	}
	p.heldOut = edit.PhrasesOf(requests)
	if asked != nil {
		asked.Ask = r.remembering(asked.Ask)
	}
	return p
}

func (r *repair) toolsWithCases() map[string]bool {
	has := map[string]bool{}
	for _, cases := range r.cases {
		for _, c := range cases {
			for _, call := range c.InAllTurns((*suite.Case).FirstCalls) {
				has[call.Tool] = true
			}
		}
	}
	return has
}

type askFunc = func(ctx context.Context, system, user string, replySchema tree.Raw) (string, error)

// remembering stores each of the writer's replies, so that a resumed search meets the same proposals.
func (r *repair) remembering(ask askFunc) askFunc {
	return func(ctx context.Context, system, user string, replySchema tree.Raw) (string, error) {
		name := path.Join("proposals", digest.Of(system, user)+".txt")
		if stored, err := r.folder.ReadFile(name); !errors.Is(err, fs.ErrNotExist) {
			return string(stored), err
		}
		reply, err := ask(ctx, system, user, replySchema)
		if err != nil {
			return "", fmt.Errorf("the writer: %w", err)
		}
		return reply, r.folder.CommitBytes(name, []byte(reply))
	}
}

// propose is search.propose. Rules stand in for the writer wherever it has no edit of a kind that may be tried.
func (p *proposer) propose(ctx context.Context, current []tool.Tool, confusions []edit.Confusion, costly bool) (proposals []proposal, err error) {
	kinds := slices.DeleteFunc(slices.Clone(p.kinds), func(k edit.Kind) bool { return k.IsCostly() != costly })
	confusions = confusions[:min(mostConfusions, len(confusions))]
	var replies []*string
	if p.writer != nil && slices.ContainsFunc(kinds, func(k edit.Kind) bool { return k != edit.Order }) {
		question := func(i int) (string, tree.Raw) { return p.Question(current, confusions[i]) }
		if replies, err = p.writer.AskAll(ctx, edit.WriterPrompt, min(mostAsked, len(confusions)), question); err != nil {
			return nil, err
		}
	}
	places := map[edit.Edit]int{}
	for i, c := range confusions {
		isBarred := func(e edit.Edit) bool { _, known := places[e]; return !known && !p.allows(current, e, kinds) }
		var written []edit.Edit
		if i < len(replies) {
			written = slices.DeleteFunc(edit.ReadReply(current, c, *replies[i]), isBarred)
		}
		ruled := slices.DeleteFunc(p.ByRules(current, c), func(e edit.Edit) bool {
			return slices.ContainsFunc(written, func(w edit.Edit) bool { return w.Kind == e.Kind }) || isBarred(e)
		})
		for _, e := range slices.Concat(written, ruled) {
			if _, known := places[e]; !known {
				places[e], proposals = len(proposals), append(proposals, proposal{Edit: e})
			}
			rival := c.Chosen
			if e.Tool == c.Chosen {
				rival = c.Expected
			}
			proposals[places[e]].rivals = append(proposals[places[e]].rivals, rival)
		}
	}
	return proposals, nil
}

func (p *proposer) allows(current []tool.Tool, e edit.Edit, kinds []edit.Kind) bool {
	if !slices.Contains(kinds, e.Kind) || !p.hasCases[e.Tool] || e.Text == e.TextIn(current) || p.refused[e] != "" {
		return false
	}
	refusal := p.Refusal(current, e, p.heldOut)
	if refusal != "" {
		p.refused[e] = refusal
	}
	return refusal == ""
}
