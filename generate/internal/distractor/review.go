package distractor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

// Review is the file in which a user judges distractors. The zero value is one that is not written yet.
type Review struct {
	path    string
	entries []*entry
	// users holds the entries that generate must leave as they are.
	users  map[key]*entry
	layout layout
}

type key struct {
	caseID string
	family pool.Type
}

func (e *entry) key() key { return key{e.Case, pool.Type(e.Family)} }

// ReadReview reads a review file. content is nil if there is none yet.
func ReadReview(path string, content []byte) (*Review, error) {
	review := &Review{path: path, users: map[key]*entry{}}
	entries, err := review.layout.read(path, content)
	if err != nil {
		return nil, err
	}
	seen := make(map[key]*entry, len(entries))
	for _, e := range entries {
		if first := seen[e.key()]; first != nil {
			return nil, e.At.Fault(fmt.Sprintf("the case %q already has a %s distractor, on line %d", e.Case, e.Family, first.At.Line),
				"Delete one of the two: a case has one distractor of each family.")
		}
		if seen[e.key()], review.entries = e, append(review.entries, e); e.isUsers() {
			review.users[e.key()] = e
		}
	}
	return review, nil
}

func parseEntries(path string, content []byte) ([]*entry, error) {
	root, err := tree.Parse(path, content)
	if err != nil {
		return nil, err
	}
	var entries []*entry
	for _, node := range root.Elements() {
		e, err := readEntry(node)
		if err != nil {
			return nil, err
		}
		entries = append(entries, e)
	}
	return entries, nil
}

func readEntry(node *tree.Node) (*entry, error) {
	e := &entry{}
	if err := tree.Decode(node, e); err != nil {
		return nil, err
	}
	if e.At = node.Pos; e.Case == "" || e.Family == "" {
		return nil, node.Pos.Fault("this entry needs a case and a family", "Add them, or name a file that generate wrote or one that does not exist yet.")
	}
	family, err := tree.Choose(node.Get("family"), "family", pool.Families)
	e.Family, e.Tool, e.Description, e.Reason = string(family), strings.TrimSpace(e.Tool), strings.TrimSpace(e.Description), strings.TrimSpace(e.Reason)
	return e, err
}

// unused says which of the user's entries had no effect, and why.
func (v *Review) unused() (notes []string) {
	for _, e := range v.entries {
		switch {
		case v.users[e.key()] == nil:
		case !e.met:
			notes = append(notes, fmt.Sprintf("%s: kept, but not used: there is no case %q", e.At, e.Case))
		case e.lapse != "":
			notes = append(notes, fmt.Sprintf("%s: kept, but not used: %s. Delete the entry to review the distractor that stands in for it", e.At, e.lapse))
		}
	}
	return notes
}

// Updated returns the file's content for a selection, and nil if the file says that already.
// The user's entries and the order stay as they are, and new entries go at the end.
func (v *Review) Updated(found *Selection) ([]byte, error) {
	descriptions := map[string]string{}
	for _, e := range found.Generated {
		descriptions[e.Name] = e.Description
	}
	fresh := make(map[key]*entry, len(found.Distractions))
	for _, d := range found.Distractions {
		e := &entry{Case: d.CaseID, Family: string(d.Family), Target: d.Target, Tool: d.Tool, Description: descriptions[d.Tool], Reason: d.Reason}
		e.Made, fresh[e.key()] = e.hashes(), e
	}
	entries := make([]*entry, len(v.entries)) // nil where one is dropped
	for i, old := range v.entries {
		entries[i] = cmp.Or(v.users[old.key()], fresh[old.key()])
		if entries[i] != nil && entries[i].Made == old.Made && entries[i].Target == old.Target {
			entries[i] = old
		}
		delete(fresh, old.key())
	}
	for _, d := range found.Distractions {
		if e := fresh[key{d.CaseID, d.Family}]; e != nil {
			entries = append(entries, e)
		}
	}
	if slices.Equal(entries, v.entries) {
		return nil, nil
	}
	return v.layout.write(v.path, v.entries, entries)
}
