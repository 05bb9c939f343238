package llm

import (
	"fmt"
	"regexp"
	"strings"

	"toolcanary/internal/util/tree"
)

// plainID is the only form of call id that Mistral's servers and chat templates take.
var plainID = regexp.MustCompile(`^[A-Za-z0-9]{9}$`)

// uniqueID replaces an empty or repeated id with a plain one. Any other is kept,
// since some models read their own ids and some gateways store data in them.
func (c *Conversation) uniqueID(id string) string {
	if c.callIDs == nil {
		c.callIDs = map[string]int{}
	}
	place := len(c.callIDs) + 1
	for n := place; id == "" || c.callIDs[id] != 0; n++ {
		id = fmt.Sprintf("call%05d", n)
	}
	c.callIDs[id] = place
	return id
}

// withPlainIDs is the history for a server that refuses ids of its own making,
// as llama.cpp does with a Mistral template.
func (c *Conversation) withPlainIDs() []byte {
	var pairs []string
	for id, place := range c.callIDs {
		if !plainID.MatchString(id) {
			// This ends the keys id and tool_call_id, and cannot occur inside a string.
			pairs = append(pairs, `id":`+tree.Compact(id), fmt.Sprintf(`id":"plain%04x"`, place))
		}
	}
	return []byte(strings.NewReplacer(pairs...).Replace(string(c.messages)))
}
