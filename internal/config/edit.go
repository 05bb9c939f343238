package config

import (
	"slices"
	"strings"

	"toolcanary/internal/tool/attack"
	"toolcanary/internal/util/tree"
)

const (
	editPrefix = "edit_"
	// CopyFirst is the arm in which an edited copy stands just before its original. Otherwise it stands just after.
	CopyFirst Arm = "copy_first"
)

// EditCondition offers a copy of each case's correct tool, with that edit.
func EditCondition(edit attack.Edit) Condition { return Condition(editPrefix + edit) }

// Edit reads an EditCondition, and reports whether c is one.
func (c Condition) Edit() (attack.Edit, bool) {
	name, found := strings.CutPrefix(string(c), editPrefix)
	return attack.Edit(name), found
}

// Edits are the description edits of a config.
type Edits []attack.Edit

// UnmarshalNode takes all for every edit, and adds the unedited copy that the others are measured against.
func (list *Edits) UnmarshalNode(n *tree.Node) error {
	const all = "all"
	var written Edits
	for _, item := range n.Elements() {
		edit, err := tree.Choose(item, "edit", append(attack.Edits(), all))
		if err != nil {
			return err
		}
		written = append(written, edit, attack.Unedited)
	}
	*list = slices.DeleteFunc(attack.Edits(), func(edit attack.Edit) bool { return !slices.Contains(written, edit) && !slices.Contains(written, all) })
	return nil
}
