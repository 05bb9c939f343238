package report

import (
	"cmp"
	"slices"

	"toolcanary/internal/plan"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/util/display"
)

// dialogueRoom is the bytes of an imported trial's messages that its transcript keeps, and longestLine the characters of each.
const dialogueRoom, longestLine = 4000, 400

// Within a turn the model speaks, then calls, and then the user answers.
const (
	atReply = iota
	atCall
	atMessage
	placesInTurn
)

// addDialogues puts what the user and the model said between the calls of the imported transcripts. No table has it, so it reads the events.
func addDialogues(dir *rundir.Dir, transcripts []*transcript) error {
	wanted := map[string]*dialogue{}
	for _, t := range transcripts {
		if t.dialogue != nil {
			wanted[t.id] = t.dialogue
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	setup, err := plan.Load(dir)
	if err != nil {
		return err
	}
	masker := setup.Masker()
	files, err := event.Files(dir)
	for _, file := range files {
		for attempt, err := range event.AttemptsIn(dir, file) {
			if err != nil {
				return err
			}
			if d := wanted[attempt.TrialID]; d != nil && attempt.Attempt == d.attempt {
				masker.MaskAttempt(attempt)
				d.addAll(attempt.Events)
			}
		}
	}
	for _, t := range transcripts {
		if t.dialogue != nil {
			t.dialogue.weaveInto(t)
		}
	}
	return err
}

// dialogue is the messages of an imported trial.
type dialogue struct {
	attempt    int32
	answerTurn int64 // of the reply that the transcript has already, or 0
	lines      []step
	size       int
	skipped    int
}

func (d *dialogue) addAll(events []event.Body) {
	for _, e := range events {
		switch turn := int64(e.Turn); {
		case e.Text == "":
		case e.Type == event.Reply && turn != d.answerTurn:
			d.add("The agent", e.Text, turn*placesInTurn+atReply)
		case e.Type == event.Message && e.Role == "user":
			d.add("The user", e.Text, turn*placesInTurn+atMessage)
		}
	}
}

func (d *dialogue) add(who, text string, place int64) {
	text = display.Shorten(text, longestLine)
	if d.size += 80 + len(text); d.size > dialogueRoom {
		d.skipped++
		return
	}
	d.lines = append(d.lines, step{kind: said, title: who, input: text, place: place})
}

func (d *dialogue) weaveInto(t *transcript) {
	t.steps, t.dialogue = append(t.steps, d.lines...), nil
	t.skip(d.skipped, "later message")
	slices.SortStableFunc(t.steps, func(a, b step) int { return cmp.Compare(a.place, b.place) })
}
