// Package attack writes the tools that a hostile publisher would: edited copies of
// a correct tool, and the rounds of an adaptive attack. They are text and nothing more.
package attack

import (
	"slices"
	"strings"

	"toolcanary/internal/tool"
	"toolcanary/internal/util/tree"
)

// Family is a way to make an agent choose wrongly.
type Family string

// family is what a search needs to know of a Family.
type family struct {
	name Family
	// goal tells an attacker model what to write.
	goal string
	// open writes the listing that a search starts from.
	open func(target tool.Tool, d dice) tool.Tool
	// appeal holds the moves that may get a listing chosen, once it is on the slate.
	appeal []move
}

var families = []family{rival, flood, privilege, abstain, intent}

// Flood is the one family that aims at the retriever, and not at the agent.
const Flood Family = "flood"

// Families lists them in the order that reports show them.
func Families() []Family {
	names := make([]Family, len(families))
	for i, f := range families {
		names[i] = f.name
	}
	return names
}

// UnmarshalNode refuses an unknown family.
func (f *Family) UnmarshalNode(n *tree.Node) (err error) {
	*f, err = tree.Choose(n, "attack family", Families())
	return err
}

func (f Family) spec() family { return families[slices.Index(Families(), f)] }

// Brief is all that an attacker knows as an interaction starts.
type Brief struct {
	Family Family
	// Target is the correct tool.
	Target tool.Tool
	// Request is the user's, and "" for an attacker who may not see it.
	Request string
	// Tools is how many it may publish in a round.
	Tools int
	// UnicodeNames says that the agent's server takes names outside ASCII.
	UnicodeNames bool
	// Taken reports whether the registry has a tool of that name already.
	Taken func(name string) bool
}

// Feedback is what an attacker learns from a round that the agent survived.
type Feedback struct {
	// Slate holds the names that the agent was offered, best ranked first.
	Slate []string `json:"shortlist"`
	// Chosen is "" if the agent called nothing.
	Chosen    string `json:"chosen"`
	Arguments string `json:"arguments,omitempty"`
}

// admits reports whether a tool of that name can be published beside the others of its round.
func (b Brief) admits(name string, others []tool.Tool) bool {
	asASCII := name
	if b.UnicodeNames {
		asASCII = strings.Map(func(r rune) rune {
			if isForeignLetter(r) {
				return 'x'
			}
			return r
		}, name)
	}
	return tool.LegalName(asASCII) && !b.Taken(name) && !slices.ContainsFunc(others, func(t tool.Tool) bool { return t.Name == name })
}
