package execute

import (
	"cmp"
	"time"

	"toolcanary/execute/internal/budget"
	"toolcanary/internal/config"
)

// Limits end a Run early, leaving the rest for the next. Zero is no limit.
type Limits struct {
	Requests, Tokens int64
	Cost             float64
	Time             time.Duration
}

// over returns the config's limits, with these in their place where they are set.
func (l Limits) over(configured config.Limits) config.Limits {
	return config.Limits{Requests: l.Requests, Tokens: l.Tokens, Cost: l.Cost, Time: config.Duration(l.Time)}.Or(configured)
}

// Account carries a budget from one Run to the next.
type Account struct{ budget *budget.Budget }

// LimitReached reports whether the Runs that were given the account have come to one of their limits. It is false of nil.
func (a *Account) LimitReached() bool {
	return a != nil && a.budget != nil && (a.budget.Reached() != nil || a.budget.OutOfTime())
}

func (a *Account) open(limits config.Limits) *budget.Budget {
	a = cmp.Or(a, &Account{})
	a.budget = cmp.Or(a.budget, budget.New(limits))
	return a.budget
}
