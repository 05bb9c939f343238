package distractor

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"toolcanary/internal/tool"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/digest"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/util/tree"
)

// entry is one distractor of one case in the review file.
type entry struct {
	Case   string `json:"case"`
	Family string `json:"family"`
	Target string `json:"target,omitempty"`
	Tool   string `json:"tool"`
	// Description is given only for a generated tool.
	Description string `json:"description,omitempty"`
	Reason      string `json:"reason"`
	Reviewed    bool   `json:"reviewed"`
	Veto        bool   `json:"veto"`
	Note        string `json:"note,omitempty"`
	// Made holds a hash of each of Tool, Description and Reason as generate wrote them, by which edits are told.
	Made string   `json:"made,omitempty"`
	At   tree.Pos `json:"-"`

	// met is set once the entry's case is seen, and lapse then says why it cannot be used, if so.
	met   bool
	lapse string
}

const hashLength = 6

// noDescription stands in Made for the description of a real tool.
var noDescription = digest.Of("")[:hashLength]

func (e *entry) hashes() string {
	return digest.Of(e.Tool)[:hashLength] + "-" + digest.Of(e.Description)[:hashLength] + "-" + digest.Of(e.Reason)[:hashLength]
}

type edits struct{ tool, description, reason bool }

func (e *entry) edits() edits {
	then, now := strings.Split(e.Made+"--", "-"), strings.Split(e.hashes(), "-")
	return edits{e.Tool != "" && then[0] != now[0], e.Description != "" && then[1] != now[1], e.Reason != "" && then[2] != now[2]}
}

// isUsers reports whether a user wrote, changed or judged the entry, so that generate must leave it as it is.
func (e *entry) isUsers() bool { return e.Reviewed || e.Veto || e.Note != "" || e.hashes() != e.Made }

// reviewed gives a case's distractor of one family: the user's, or else the pick. Its Tool is "" if there is neither.
func (s *selector) reviewed(r *request, family pool.Type, pick choice) (pool.Distraction, error) {
	d := pool.Distraction{CaseID: r.ID, Family: family, Tool: pick.tool, Target: r.targetName(), Reason: pick.reason}
	e := s.review.users[key{r.ID, family}]
	if e == nil {
		return d, nil
	}
	if e.met, d.Veto = true, e.Veto; e.Veto {
		d.Reviewed = e.Reviewed
		return d, nil
	}
	name, reason := cmp.Or(e.Tool, pick.tool), e.Reason
	var err error
	switch changed := e.edits(); {
	case e.Target != "" && r.abstains:
		e.lapse = "the case now has no tool to call"
	case name == "":
		e.lapse = fmt.Sprintf("it names no tool, and none of the family %s suits the case", family)
	case e.Target != "" && e.Target != r.target.Name:
		e.lapse = fmt.Sprintf("the case's target is now %s", r.target.Name)
	case s.byName[name] != nil:
		if err = s.checkReal(r, e, name); changed.tool && !changed.reason {
			reason = ""
		}
	default:
		if err = s.adopt(r, family, e, name, pick.tool); changed.tool && changed.description && !changed.reason {
			reason = ""
		}
	}
	if err != nil || e.lapse != "" {
		return d, err
	}
	if reason == "" && name == pick.tool {
		reason = pick.reason
	}
	d.Tool, d.Reviewed = name, e.Reviewed
	d.Reason = cmp.Or(reason, fmt.Sprintf("The review file names it as wrong for this case, which needs %s.", cmp.Or(d.Target, "no call")))
	return d, nil
}

func (s *selector) checkReal(r *request, e *entry, name string) error {
	switch changed := e.edits(); {
	case changed.description && (changed.tool || strings.Contains(e.Made, noDescription)):
		return e.At.Fault(fmt.Sprintf("%q is a real tool, and its description comes from the config's tools", name),
			"Remove the description, or give the distractor a name of its own.")
	case e.Description != "" && !changed.tool:
		e.lapse = fmt.Sprintf("the registry now has a real tool named %s", name)
	case r.allows(name):
		e.lapse = fmt.Sprintf("the case allows %s", name)
	case !r.mayOffer(name):
		e.lapse = fmt.Sprintf("the case is not offered %s", name)
	}
	return nil
}

// adopt takes on the generated tool of an entry, under the entry's name and description.
func (s *selector) adopt(r *request, family pool.Type, e *entry, name, picked string) error {
	holder, changed := s.catalog.byName[name], e.edits()
	switch {
	case name == picked:
	case holder != nil && holder.custom && holder.Type == family && (holder.Target == r.targetName() || r.abstains):
	// The entry is from a time when its target was given this tool, which others still are. An alias has only one target.
	case holder != nil && !changed.tool && (holder.Type == family || r.abstains) && family != pool.Deprecated:
	case slices.ContainsFunc(s.catalog.drafts[slot{r.target, family}], func(d *draft) bool { return d.Name == name }):
	case e.Description == "" && changed.tool:
		return e.At.Fault(fmt.Sprintf("no tool is named %q", name),
			fault.Suggest(name, slices.Sorted(maps.Keys(s.byName)))+" To make up a tool, give it a description.")
	case e.Description == "":
		e.lapse = fmt.Sprintf("%s is no longer among the tools", name)
		return nil
	case !tool.LegalName(name):
		return e.At.Fault(fmt.Sprintf("servers would refuse the name %q", name), fmt.Sprintf("Use 1 to %d letters, digits, _ and -.", tool.MaxNameLength))
	case s.catalog.taken.Claim(name):
		own := *s.catalog.modelFor(r, family, e)
		own.Name, own.custom = name, true
		s.catalog.byName[name] = &own
	case changed.tool:
		return e.At.Fault(fmt.Sprintf("the name %q is taken by another tool or probe", name), "Choose another. Letter case, _ and - do not tell names apart.")
	default:
		e.lapse = fmt.Sprintf("another tool now has the name %s", name)
		return nil
	}
	return s.describe(name, e)
}

// describe gives a tool one description in all its cases: an edited one before one that was only reviewed.
func (s *selector) describe(name string, e *entry) error {
	switch other := s.descriptions[name]; {
	case e.Description == "":
	case other == nil || e.edits().description && !other.edits().description:
		s.descriptions[name] = e
	case e.edits().description && e.Description != other.Description:
		return e.At.Fault(fmt.Sprintf("%q is given another description on line %d", name, other.At.Line),
			"Cases share a generated tool. Make the two the same, or give this one a name of its own.")
	}
	return nil
}
