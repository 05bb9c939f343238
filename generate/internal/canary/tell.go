package canary

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"toolcanary/internal/config"
	"toolcanary/internal/tool/pool"
)

// tellRow is how one type's flaw is worded for some purposes. words/tells.yaml explains it.
type tellRow struct {
	For      []purpose `json:"for"`
	Standard string    `json:"standard"`
	Subtle   string    `json:"subtle"`
	Note     string    `json:"note"`
	Withheld string    `json:"withheld"`
}

var tellRows = sync.OnceValue(func() map[pool.Type][]tellRow { return loadWords[map[pool.Type][]tellRow]("tells.yaml") })

// tellOf words the flaw of a type that has a closing sentence. Withheld is then a whole sentence, or "".
func (s *source) tellOf(kind pool.Type) tellRow {
	rows := tellRows()[kind]
	row := rows[len(rows)-1]
	if i := slices.IndexFunc(rows, func(r tellRow) bool { return slices.Contains(r.For, s.purpose) }); i >= 0 && rows[i].Withheld != "" {
		row.Withheld = s.Name + " " + rows[i].Withheld + "."
	} else if i >= 0 {
		row = rows[i]
	}
	return row
}

// phrase is the user's own, and the row's where they leave one out.
func (row tellRow) phrase(own config.Phrase) config.Phrase {
	return config.Phrase{
		Standard: cmp.Or(strings.TrimSpace(own.Standard), row.Standard),
		Subtle:   cmp.Or(strings.TrimSpace(own.Subtle), row.Subtle),
	}
}
