package bundled

import (
	"fmt"
	"slices"
	"strings"
)

type unit struct {
	Kind   string   `yaml:"kind"`
	Factor float64  `yaml:"factor"`
	Offset float64  `yaml:"offset"`
	Names  []string `yaml:"names"`
}

var units = fixture[unit]("units.yaml")

var unitPunctuation = strings.NewReplacer("_", " ", ".", "")

var unitSpellings = strings.NewReplacer(
	"metre", "meter", "litre", "liter", "sq ", "square ", " per ", "/", "²", "2", "^", "",
	"°", "", "degrees ", "", "degree ", "", "deg ", "",
)

func findUnit(name string) (unit, error) {
	want := fold(unitPunctuation.Replace(name))
	want = strings.TrimPrefix(strings.TrimSpace(unitSpellings.Replace(want)), "us ")
	// The exact name goes first, or "ms" would be the plural of "m".
	for _, candidate := range []string{want, strings.TrimSuffix(want, "s")} {
		for _, u := range units() {
			if slices.Contains(u.Names, candidate) {
				return u, nil
			}
		}
	}
	return unit{}, fmt.Errorf("unknown unit %.60q; use a unit of length, mass, volume, area, "+
		"speed, time, pressure or temperature, such as km, lb or celsius", name)
}

type measurement struct {
	Value  float64 `json:"value"`
	From   string  `json:"from"`
	To     string  `json:"to"`
	Result float64 `json:"result"`
}

func convertUnits(_ *World, a args) (measurement, error) {
	from, err := findUnit(a.text["from"])
	if err != nil {
		return measurement{}, err
	}
	to, err := findUnit(a.text["to"])
	if err != nil {
		return measurement{}, err
	}
	if from.Kind != to.Kind {
		return measurement{}, fmt.Errorf("cannot convert %s (%s) to %s (%s)", from.Names[0], from.Kind, to.Names[0], to.Kind)
	}
	value := a.number["value"]
	result, err := significant((value+from.Offset)*from.Factor/to.Factor-to.Offset, 7)
	return measurement{value, from.Names[0], to.Names[0], result}, err
}
