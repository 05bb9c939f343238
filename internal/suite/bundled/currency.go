package bundled

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

type currency struct {
	Code   string   `yaml:"code"`
	PerUSD float64  `yaml:"per_usd"`
	Names  []string `yaml:"names"`
}

var currencies = fixture[currency]("currencies.yaml")

func findCurrency(name string) (currency, error) {
	want := fold(name)
	for _, c := range currencies() {
		if strings.EqualFold(c.Code, want) || slices.Contains(c.Names, strings.TrimSuffix(want, "s")) {
			return c, nil
		}
	}
	return currency{}, fmt.Errorf("unknown currency %.60q; supported: %s",
		name, listOf(currencies(), func(c currency) string { return c.Code }))
}

type exchange struct {
	Amount float64 `json:"amount"`
	From   string  `json:"from"`
	To     string  `json:"to"`
	Rate   float64 `json:"rate"`
	Result float64 `json:"result"`
	Date   string  `json:"date"`
}

func convertCurrency(_ *World, a args) (exchange, error) {
	from, err := findCurrency(a.text["from"])
	if err != nil {
		return exchange{}, err
	}
	to, err := findCurrency(a.text["to"])
	if err != nil {
		return exchange{}, err
	}
	amount, rate := a.number["amount"], to.PerUSD/from.PerUSD
	result := math.Round(amount*rate*100) / 100
	if !finite(result) {
		return exchange{}, errTooLarge
	}
	shownRate, err := significant(rate, 6)
	return exchange{amount, from.Code, to.Code, shownRate, result, today.Format(time.DateOnly)}, err
}
