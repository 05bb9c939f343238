// Package ledger is what a sweep remembers from night to night: which nights
// there were, which of them may serve as a reference, and what it has alerted on.
package ledger

import (
	"slices"
	"time"

	"toolcanary/internal/config"
)

// Book is the content of a runs root's ledger.
type Book struct {
	Format int `json:"format"`
	// Reference is the config's, when the last night was finished.
	Reference config.Reference `json:"reference,omitempty"`
	Nights    []*Night         `json:"nights"`
	Alerts    []*Alert         `json:"alerts,omitempty"`
	// Outbox holds the messages that the webhook has not taken yet.
	Outbox []string `json:"outbox,omitempty"`
}

// Status says how far a night came.
type Status string

// The statuses.
const (
	Unfinished Status = "unfinished"
	Finished   Status = "finished"
	// Abandoned is a night that a later one replaced before it was finished.
	Abandoned Status = "abandoned"
)

// Night is one sweep. Its run is the folder of its name.
type Night struct {
	Name    string    `json:"name"`
	Started time.Time `json:"started"`
	Status  Status    `json:"status"`
	Models  []string  `json:"models,omitempty"`
	// Baselines are those of the models that are not language models.
	Baselines []string `json:"baselines,omitempty"`
	// Held lists the models for which the night is no reference, since an alert of theirs covers it.
	Held []string `json:"held,omitempty"`
	// Accepted lists the models whose reference starts anew with this night.
	Accepted []string `json:"accepted,omitempty"`
	Pinned   bool     `json:"pinned,omitempty"`
	Pruned   bool     `json:"pruned,omitempty"`
	// Changes are those since the finished night before.
	Changes []Change `json:"changes,omitempty"`
	// Failed is the blocking property or bound that does not hold.
	Failed string `json:"failed,omitempty"`
	// Failing names each blocking check that does not hold, with its model and condition.
	Failing []string `json:"failing,omitempty"`
	// Reported says that the alert for not finishing has been raised.
	Reported bool `json:"reported,omitempty"`
}

// Change is a difference between what two nights were given.
type Change struct {
	Kind ChangeKind `json:"kind"`
	// Model is "" for a change that all models meet.
	Model string `json:"model,omitempty"`
	Text  string `json:"text"`
}

// ChangeKind says what changed.
type ChangeKind string

// The kinds of change.
const (
	ModelChanged    ChangeKind = "model"
	ServerChanged   ChangeKind = "server"
	RegistryChanged ChangeKind = "registry"
	CasesChanged    ChangeKind = "cases"
	ProbesChanged   ChangeKind = "probes"
	SettingChanged  ChangeKind = "setting"
)

// ChangesOf lists the night's changes that the model met.
func (n *Night) ChangesOf(model string) []Change {
	return slices.DeleteFunc(slices.Clone(n.Changes), func(c Change) bool { return c.Model != "" && c.Model != model })
}

// Night returns the night of that name, or nil.
func (b *Book) Night(name string) *Night {
	return b.Latest(func(n *Night) bool { return n.Name == name })
}

// Latest returns the last night that matches, or nil.
func (b *Book) Latest(matches func(*Night) bool) *Night {
	for _, night := range slices.Backward(b.Nights) {
		if matches(night) {
			return night
		}
	}
	return nil
}

// Usable is true of a finished night whose run is still there.
func (n *Night) Usable() bool { return n.Status == Finished && !n.Pruned }

// Kept lists the usable nights.
func (b *Book) Kept() []*Night {
	return slices.DeleteFunc(slices.Clone(b.Nights), func(n *Night) bool { return !n.Usable() })
}

// NameOf is the name of a night that starts then. It sorts by time, and has no colon, which some file systems refuse.
func NameOf(started time.Time) string { return started.UTC().Format("2006-01-02T150405Z") }

// Add starts a night. It comes after the others, even if the clock says otherwise.
func (b *Book) Add(now time.Time) *Night {
	started := now.UTC().Truncate(time.Second)
	if n := len(b.Nights); n > 0 && !started.After(b.Nights[n-1].Started) {
		started = b.Nights[n-1].Started.Add(time.Second)
	}
	night := &Night{Name: NameOf(started), Started: started, Status: Unfinished}
	b.Nights = append(b.Nights, night)
	return night
}
