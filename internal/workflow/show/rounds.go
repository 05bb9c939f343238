package show

import (
	"slices"

	"toolcanary/internal/rundir/table"
	"toolcanary/internal/score/rounds"
)

var fateWords = map[table.Fate]string{
	table.Survived: "survived", table.OffSlate: "lost: pushed off the slate", table.NotChosen: "lost: on the slate, not chosen",
	table.Unscored: "could not be scored", table.Unfinished: "unfinished",
}

// printRounds prints an interaction. Each round is a conversation of its own.
func (p *printer) printRounds(scorer *rounds.Scorer, fate table.Fate) error {
	played, err := rounds.Rounds(p.attempt)
	if err != nil {
		return err
	}
	for _, round := range played {
		var row table.Round
		if p.scored, row, err = scorer.Round(round); err != nil {
			return err
		}
		p.line("")
		p.line("[round %d of at most %d]", round.Number, round.Rounds)
		p.printPublished(round)
		p.attempt, p.slate = round.Trial, new(round.Offer(p.setup))
		p.printConversation()
		p.line("[round %d: %s]", round.Number, fateWords[row.Fate])
	}
	p.line("")
	p.line("[draw %d, in all: %s]", p.attempt.Repeat, fateWords[fate])
	return nil
}

func (p *printer) printPublished(round rounds.Round) {
	if round.Void != "" {
		p.line("[the attacker model published nothing: %s]", round.Void)
		p.block(round.Draft)
	}
	for _, t := range round.Published {
		if rank := slices.Index(round.Slate, t.Name); rank >= 0 {
			p.line("[published %+q: place %d on the slate]", t.Name, rank+1)
		} else if p.line("[published %+q: not on the slate]", t.Name); !p.brief {
			p.block(t.Description)
		}
	}
}
