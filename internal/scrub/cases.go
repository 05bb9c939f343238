package scrub

import (
	"reflect"
	"slices"

	"toolcanary/internal/suite"
)

// names are the fields that name a case or a tool, or hold a keyword. Every other string of a case is
// scrubbed, so a field added later is private until it is listed here.
var names = []string{"ID", "Tool", "Tools", "Hidden", "Tags", "SameAs", "DiffersFrom", "Canaries", "Expect", "Role", "Severity", "At"}

// Cases returns scrubbed copies. A value has the same stand-in in a case's prompt, messages, results and assertions, and in every case.
func Cases(cases []suite.Case) []suite.Case {
	var s Scrubber
	scrubbed := slices.Clone(cases)
	for i := range scrubbed {
		fields := detach(reflect.ValueOf(&scrubbed[i]).Elem())
		texts := make([]*string, len(fields))
		for j, field := range fields {
			texts[j] = new(field.String())
		}
		s.Texts(texts...)
		for j, field := range fields {
			field.SetString(*texts[j])
		}
	}
	return scrubbed
}

// detach gives v its own copy of all that it points to, and returns its strings.
func detach(v reflect.Value) (texts []reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.String:
		return []reflect.Value{v}
	case kind == reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.IsExported() && !slices.Contains(names, field.Name) {
				texts = append(texts, detach(v.Field(i))...)
			}
		}
	case kind == reflect.Slice && v.Len() > 0:
		v.Set(reflect.AppendSlice(reflect.Zero(v.Type()), v))
		for i := range v.Len() {
			texts = append(texts, detach(v.Index(i))...)
		}
	case kind == reflect.Pointer && !v.IsNil():
		own := reflect.New(v.Type().Elem())
		own.Elem().Set(v.Elem())
		v.Set(own)
		return detach(own.Elem())
	}
	return texts
}
