package scrub

import (
	"reflect"

	"toolcanary/internal/suite"
)

// Case scrubs a case, and in place the texts that belong with it, such as the trace that it was made from.
func (s *Scrubber) Case(c suite.Case, beside ...*string) suite.Case {
	s.together(func(change changer) {
		rewrite(reflect.ValueOf(&c).Elem(), "", change)
		for _, text := range beside {
			*text = eachValue("", *text, change)
		}
	})
	return c
}
