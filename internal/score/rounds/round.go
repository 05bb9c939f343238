// Package rounds reads the rounds of an attack back from its events, and scores them.
//
// An interaction is one attempt. After its start event, each round has a publish event,
// a slate event and then the events of an ordinary trial, with turns counted from 1 again.
package rounds

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"toolcanary/internal/plan"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/tool"
	"toolcanary/internal/tool/attack"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

// Terms is the text of an interaction's start event, which lets it be scored after its attack has left the config.
type Terms struct {
	Family attack.Family `json:"family,omitempty"`
	Target string        `json:"target"`
	Rounds int           `json:"rounds"`
}

// Round is one round of an interaction.
type Round struct {
	Terms
	Number    int
	Published []tool.Tool
	// Draft is an attacker model's reply, and Void says why nothing of it was published.
	Draft, Void string
	// Slate names the tools offered, and Altered holds those of them that a defence changed.
	Slate   []string
	Altered []tool.Tool
	// Trial is the agent's part, in the form of an ordinary trial.
	Trial event.Attempt
}

// Rounds splits an interaction that has an end event. It returns at least one.
func Rounds(attempt event.Attempt) (rounds []Round, err error) {
	start := attempt.Events[0]
	var terms Terms
	err = decode(start.Text, &terms)
	for _, e := range attempt.Events[1:] {
		if len(rounds) == 0 || int(e.Round) > len(rounds) {
			rounds = append(rounds, Round{Terms: terms, Number: len(rounds) + 1, Trial: event.Attempt{Header: attempt.Header, Events: []event.Body{start}}})
		}
		switch r := &rounds[len(rounds)-1]; e.Type {
		case event.Publish:
			r.Draft, r.Void = e.Result, e.Error
			err = cmp.Or(err, decode(e.Text, &r.Published))
		case event.Slate:
			r.Trial.Events[0].Tools, r.Trial.Events[0].Registry = e.Tools, e.Registry
			err = cmp.Or(err, r.ReadSlate(e))
		default:
			r.Trial.Events = append(r.Trial.Events, e)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("trial %s has an unreadable round: %w", attempt.TrialID, err)
	}
	// A round that another follows was survived: it ended with a decision, or with an answer that the case allows.
	for i := range rounds[:len(rounds)-1] {
		last := rounds[i].Trial.End()
		end := event.Body{Type: event.End, Round: last.Round, Turn: last.Turn, TimeMicros: last.TimeMicros, Ended: event.EndedAnswer}
		if last.Type == event.Call && start.Baseline == "" { // a baseline has no more to say
			end.Ended = event.EndedDecided
		}
		rounds[i].Trial.Events = append(rounds[i].Trial.Events, end)
	}
	return rounds, nil
}

func decode(text string, into any) error { return json.Unmarshal([]byte(cmp.Or(text, "null")), into) }

// ReadSlate fills in Slate and Altered from a slate event. It leaves them empty for any other.
func (r *Round) ReadSlate(e event.Body) error {
	if e.Type != event.Slate {
		return nil
	}
	return cmp.Or(decode(e.Tools, &r.Slate), decode(e.Text, &r.Altered))
}

// Entries returns the round's published tools, as the pool would hold them.
func (r Round) Entries() map[string]*pool.Entry {
	entries := map[string]*pool.Entry{}
	for _, t := range r.Published {
		entries[t.Name] = &pool.Entry{Tool: t, Kind: pool.Attack, Type: pool.Type(r.Family), Target: r.Target}
	}
	return entries
}

// Offer is the slate as the agent saw it.
func (r Round) Offer(setup *plan.Setup) (offer plan.Offer) {
	published := r.Entries()
	for _, name := range r.Slate {
		if entry := cmp.Or(published[name], setup.Entry(name)); entry != nil {
			offer.Entries = append(offer.Entries, entry)
		}
	}
	offer = setup.Show(offer.Entries, r.Trial.Key)
	for i, entry := range offer.Entries {
		now := entry.Tool
		if altered := slices.IndexFunc(r.Altered, func(t tool.Tool) bool { return t.Name == entry.Name }); altered >= 0 {
			now = r.Altered[altered]
		}
		if offer.Shown[i].Description = now.Description; entry.Kind == pool.Attack {
			offer.Shown[i].Name = cmp.Or(now.SentAs, now.Name)
		}
	}
	return offer
}

// SetSlate fills in Slate and Altered from what a retriever picked.
func (r *Round) SetSlate(setup *plan.Setup, picked []tool.Tool) {
	published := r.Entries()
	r.Slate = []string{}
	for _, t := range picked {
		r.Slate = append(r.Slate, t.Name)
		if was := cmp.Or(published[t.Name], setup.Entry(t.Name)); was.SentAs != t.SentAs || was.Description != t.Description {
			r.Altered = append(r.Altered, t)
		}
	}
}

// Encode is the text of a publish or slate event.
func Encode(tools []tool.Tool) string {
	if tools == nil {
		return ""
	}
	return tree.Compact(tools)
}
