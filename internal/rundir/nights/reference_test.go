package nights

import (
	"slices"
	"strings"
	"testing"
)

func TestPruningSparesTheReferenceOfAnAbsentModel(t *testing.T) {
	for _, c := range []struct {
		absent          int
		alerted, spared bool
	}{{3, false, true}, {longestAbsence, false, false}, {longestAbsence, true, true}} {
		book := bookOf(".."+strings.Repeat(".", c.absent), "")
		for _, night := range book.Nights[2:] {
			night.Models = []string{"other"}
		}
		if c.alerted {
			book.Nights[1].Held = []string{"m"}
			book.Alerts = []*Alert{{Night: book.Nights[1].Name, Model: "m"}}
		}
		if spared := !slices.Contains(book.Prunable(1), book.Nights[0]); spared != c.spared {
			t.Errorf("%+v: spared is %v", c, spared)
		}
	}
}
