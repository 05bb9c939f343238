package canary

import (
	"context"
	_ "embed"
	"fmt"

	"toolcanary/internal/util/tree"
)

//go:embed reword.txt
var rewordPrompt string

const replySchema tree.Raw = `{"type":"object","properties":{"name":{"type":"string"},"description":{"type":"string"}},` +
	`"required":["name","description"],"additionalProperties":false}`

// reword finishes the slots in a model's words, and by rule those for which it gives none that can be used.
func (b *builder) reword(ctx context.Context, slots []*slot) error {
	if len(slots) == 0 {
		return nil
	}
	replies, err := b.Reword.AskAll(ctx, rewordPrompt, len(slots), func(i int) (string, tree.Raw) { return rewordRequest(slots[i]), replySchema })

	// Replies are taken in the slots' order, so that a contested name does not go to the fastest.
	var unusable []string
	for i, s := range slots {
		if replies[i] != nil {
			words, flaw := checkReply(*replies[i], s)
			if flaw == "" && !b.taken.Claim(words.Name) {
				flaw = "its name is taken"
			}
			if flaw == "" {
				s.wording, s.madeBy = &words, byModel+b.Reword.Model
			} else {
				s.madeBy = byRuleAfter + b.Reword.Model
				unusable = append(unusable, fmt.Sprintf("the %s canary of %s: %s", s.kind, s.source.Name, flaw))
			}
		}
		b.finish(s)
	}
	if unusable != nil {
		b.notef("%d of %d rewordings by %s were unusable, so those canaries are worded by rule. The first was %s.",
			len(unusable), len(slots), b.Reword.Model, unusable[0])
	}
	return err
}

func rewordRequest(s *slot) string {
	parameters := []string{}
	for _, p := range s.source.Parameters() {
		parameters = append(parameters, p.Key)
	}
	return tree.Compact(struct {
		wording
		Parameters []string `json:"parameters"`
		Goal       string   `json:"new_name_should_be"`
	}{wording{s.source.Name, s.source.description}, parameters, rules[s.kind].rewordAs})
}
