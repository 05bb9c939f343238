// Package trend follows a sweep's figures from night to night: it measures a
// night, decides whether it differs from its reference, and describes the result.
package trend

import (
	"cmp"
	"fmt"
	"slices"

	"toolcanary/internal/ledger"
)

// calmNights in a row close an alert.
const calmNights = 3

// Decide tests a night against its reference, and enters the result in the book: new and closed alerts, and the
// nights that are held out of later references. means has that night and those that the book says it needs.
// The notes say what could not be tested.
func Decide(book *ledger.Book, night *ledger.Night, means map[*ledger.Night]Means) (notes []string) {
	var alone, pooled []*test
	for _, model := range night.Models {
		alone = append(alone, testsOf(model, means, book.ReferenceOf(model, night), night)...)
		if last := book.PooledWith(model, night); last != nil {
			pooled = append(pooled, testsOf(model, means, book.ReferenceOf(model, last), night, last)...)
		}
	}
	correct(alone)
	correct(pooled)
	further := testsSinceAlerts(book, night, means)
	for _, model := range night.Models {
		others := func(t *test) bool { return t.Model != model }
		d := &decision{
			book: book, night: night, model: model, means: means, reference: book.ReferenceOf(model, night),
			alone: slices.DeleteFunc(slices.Clone(alone), others), pooled: slices.DeleteFunc(slices.Clone(pooled), others),
			further: slices.DeleteFunc(slices.Clone(further), others),
		}
		if d.reference == nil {
			notes = append(notes, model+" has no earlier night to be compared with. This one starts its reference.")
		} else {
			notes = append(notes, d.decide()...)
		}
		if d.open(ledger.Broken) == nil {
			notes = append(notes, standingFaults(model, means[night])...)
		}
	}
	return notes
}

// decision is that on one model.
type decision struct {
	book          *ledger.Book
	night         *ledger.Night
	model         string
	means         map[*ledger.Night]Means
	reference     []*ledger.Night
	alone, pooled []*test
	// further are the tests against the nights of its open alerts.
	further []*test
}

func (d *decision) decide() (notes []string) {
	for _, kind := range []ledger.AlertKind{ledger.Broken, ledger.Worse} {
		shifts := d.shifts(kind)
		alert := d.replace(kind, shifts)
		if alert == nil {
			alert = d.update(kind, shifts != nil)
		}
		if alert != nil {
			if alert.Shifts = shifts; kind == ledger.Worse {
				alert.LeadingType = d.leadingType(shifts)
			}
			d.holdLastNight(shifts[0].Series)
		}
	}
	asked, before := stillAsked(d.model, d.means[d.reference[0]], d.means[d.night])
	d.update(ledger.Incomparable, 2*asked < before)
	if d.open("") != nil {
		d.night.Held = append(d.night.Held, d.model)
	}

	if asked < before {
		notes = append(notes, fmt.Sprintf("%s: %d of the reference's %d cases were removed or rewritten, and are not compared.", d.model, before-asked, before))
	}
	if d.alone != nil && !slices.ContainsFunc(slices.Concat(d.alone, d.pooled), func(t *test) bool { return t.couldAlert }) {
		notes = append(notes, d.model+" has too few cases, or reference nights, for any change to alert tonight.")
	}
	return notes
}

// open returns the model's open alert of a kind, or of any for "".
func (d *decision) open(kind ledger.AlertKind) *ledger.Alert {
	for _, alert := range d.book.Alerts {
		if alert.Closed == "" && alert.Model == d.model && (kind == "" || alert.Kind == kind) {
			return alert
		}
	}
	return nil
}

// update returns a new alert if something was found that no open one covers.
func (d *decision) update(kind ledger.AlertKind, found bool) *ledger.Alert {
	switch alert := d.open(kind); {
	case alert == nil && found:
		alert = &ledger.Alert{Night: d.night.Name, Model: d.model, Kind: kind}
		for _, n := range d.reference {
			alert.Against = append(alert.Against, n.Name)
		}
		d.book.Alerts = append(d.book.Alerts, alert)
		return alert
	case alert == nil:
	case found || !d.isBack(alert):
		alert.Calm = 0
	default:
		if alert.Calm++; alert.Calm == calmNights {
			alert.Closed = ledger.Recovered
		}
	}
	return nil
}

// isBack reports whether each figure of the alert that is still measured has come back by more than half.
func (d *decision) isBack(alert *ledger.Alert) bool {
	measured := alert.Shifts == nil
	for _, shift := range alert.Shifts {
		if now := find(d.alone, shift.Series); now != nil {
			if measured = true; now.Harm() >= shift.Harm()/2 {
				return false
			}
		}
	}
	return measured
}

// shifts lists the series that either test rejects. Tonight's own figure is preferred to the pooled one.
func (d *decision) shifts(kind ledger.AlertKind) (shifts []ledger.Shift) {
	for _, t := range slices.Concat(d.alone, d.pooled) {
		if t.P <= alpha && kindOf(t.Metric) == kind && !slices.ContainsFunc(shifts, func(s ledger.Shift) bool { return s.Series == t.Series }) {
			shifts = append(shifts, t.Shift)
		}
	}
	slices.SortStableFunc(shifts, func(a, b ledger.Shift) int { return cmp.Compare(a.P, b.P) })
	return shifts
}

func kindOf(metric ledger.Metric) ledger.AlertKind {
	if metric == ledger.CSR || metric == ledger.TrapRate || metric == ledger.Accuracy {
		return ledger.Worse
	}
	return ledger.Broken
}

func (d *decision) leadingType(shifts []ledger.Shift) (leading *ledger.Shift) {
	if slices.ContainsFunc(shifts, func(s ledger.Shift) bool { return s.Metric == ledger.TrapRate }) {
		return nil
	}
	for _, t := range d.alone {
		if t.Metric == ledger.TrapRate && t.Cell() == shifts[0].Cell() && t.Harm() > roundingError && (leading == nil || t.Harm() > leading.Harm()) {
			leading = &t.Shift
		}
	}
	return leading
}

// holdLastNight takes the night before out of the reference, if it already showed half of tonight's shift.
func (d *decision) holdLastNight(series ledger.Series) {
	const share = (1 + 0.5) / 2
	alone, pooled := find(d.alone, series), find(d.pooled, series)
	if last := d.book.PooledWith(d.model, d.night); last != nil && alone != nil && pooled != nil && pooled.Harm() >= share*alone.Harm() {
		last.Held = append(last.Held, d.model)
	}
}

// stillAsked counts the model's cases in before, and those of them that now has too, in the same series.
func stillAsked(model string, before, now Means) (asked, all int) {
	shared := map[uint64]bool{}
	for series, cases := range before {
		if series.Model != model {
			continue
		}
		later := cursor(now[series])
		for _, c := range cases {
			if _, has := later.seek(c.Case); has && !shared[c.Case] {
				shared[c.Case], asked = true, asked+1
			} else if _, seen := shared[c.Case]; !seen {
				shared[c.Case] = false
			}
		}
	}
	return asked, len(shared)
}
