package scrub

import (
	"cmp"
	"reflect"
	"slices"

	"toolcanary/internal/suite"
	"toolcanary/internal/util/tree"
)

// names are the fields that name a case, a tool or a symbol, or hold a keyword. Every other string
// of a case is scrubbed, so a field added later is private until it is listed here.
var names = []string{"ID", "Tool", "Tools", "Hidden", "Optional", "Tags", "SameAs", "DiffersFrom", "From", "Canaries", "Expect", "Role", "Severity", "At"}

// Cases returns scrubbed copies. A value has the same stand-in in a case's prompt, messages, results and assertions, and in every case.
func Cases(cases []suite.Case) []suite.Case {
	var s Scrubber
	scrubbed := slices.Clone(cases)
	for i := range scrubbed {
		s.together(func(change changer) { rewrite(reflect.ValueOf(&scrubbed[i]).Elem(), "", change) })
	}
	return scrubbed
}

// rewrite gives v its own copy of all that it points to, and changes its strings. parameter is the nearest key of a map above v.
func rewrite(v reflect.Value, parameter string, change changer) {
	copyOf := func(old reflect.Value, parameter string) reflect.Value {
		own := reflect.New(old.Type()).Elem()
		own.Set(old)
		rewrite(own, parameter, change)
		return own
	}
	switch kind := v.Kind(); {
	case v.IsZero():
	case v.Type() == reflect.TypeFor[tree.Raw]():
		v.SetString(eachValue(parameter, v.String(), change))
	case kind == reflect.String: // a pattern for a password is no password
		v.SetString(eachValue("", v.String(), change))
	case kind == reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.IsExported() && !slices.Contains(names, field.Name) {
				rewrite(v.Field(i), parameter, change)
			}
		}
	case kind == reflect.Slice:
		own := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		for i := range v.Len() {
			own.Index(i).Set(copyOf(v.Index(i), parameter))
		}
		v.Set(own)
	case kind == reflect.Map:
		own, keys := reflect.MakeMap(v.Type()), v.MapKeys()
		// Of two values that would share a stand-in, the first keeps it.
		slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(a.String(), b.String()) })
		for _, key := range keys {
			own.SetMapIndex(key, copyOf(v.MapIndex(key), key.String()))
		}
		v.Set(own)
	case kind == reflect.Pointer:
		v.Set(copyOf(v.Elem(), parameter).Addr())
	}
}
