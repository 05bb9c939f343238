package traces

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// attributes are those of a span or of one of its events, as plain JSON values.
type attributes map[string]value

// readAttributes takes an object, or OTLP's array of keys and AnyValues.
func readAttributes(v value) attributes {
	a := make(attributes, v.length())
	for key, member := range v.members() {
		a[key] = member
	}
	for _, pair := range v.elements() {
		typed := pair.get("value")
		plain := typed.first("stringValue", "string_value")
		if !plain.exists() {
			plain, _ = parse(frozen(appendPlain(nil, typed)))
		}
		a[pair.get("key").str()] = plain
	}
	return a
}

// appendPlain writes an AnyValue as the JSON that it stands for.
func appendPlain(out []byte, v value) []byte {
	if n := v.first("intValue", "int_value").integer(); n != nil {
		return strconv.AppendInt(out, *n, 10)
	}
	if scalar := v.first("stringValue", "string_value", "boolValue", "bool_value", "doubleValue", "double_value", "bytesValue", "bytes_value"); scalar.exists() {
		return append(out, scalar.raw()...)
	}
	list, brackets := v.first("arrayValue", "array_value"), "[]"
	if !list.exists() {
		list, brackets = v.first("kvlistValue", "kvlist_value"), "{}"
	}
	if !list.exists() {
		return append(out, "null"...)
	}
	out = append(out, brackets[0])
	for i, element := range list.get("values").elements() {
		if i > 0 {
			out = append(out, ',')
		}
		if brackets == "{}" {
			key := `""` // which protobuf leaves out
			if element.get("key").isString() {
				key = element.get("key").raw()
			}
			out, element = append(append(out, key...), ':'), element.get("value")
		}
		out = appendPlain(out, element)
	}
	return append(out, brackets[1])
}

// redacted is what OpenInference writes in place of a value that it was told to hide.
const redacted = `"__REDACTED__"`

// first returns the first of the named attributes that was recorded.
func (a attributes) first(keys ...string) value {
	for _, key := range keys {
		if v := a[key]; v.exists() && v.raw() != redacted {
			return v
		}
	}
	return value{}
}

func (a attributes) text(keys ...string) string { return a.first(keys...).text() }

// list undoes flattening: PREFIX.N.KEY becomes KEY of an element, in the order of N.
func (a attributes) list(prefix string) []attributes {
	var byIndex map[int]attributes
	for key, v := range a {
		rest, ok := strings.CutPrefix(key, prefix)
		if !ok || !strings.HasPrefix(rest, ".") {
			continue
		}
		digits, inner, _ := strings.Cut(rest[1:], ".")
		index, err := strconv.Atoi(digits)
		if err != nil || strconv.Itoa(index) != digits {
			continue
		}
		if byIndex == nil {
			byIndex = map[int]attributes{}
		}
		if byIndex[index] == nil {
			byIndex[index] = attributes{}
		}
		byIndex[index][inner] = v
	}
	var elements []attributes
	for _, index := range slices.Sorted(maps.Keys(byIndex)) {
		elements = append(elements, byIndex[index])
	}
	return elements
}

// structured opens JSON that was written into a string, since few exporters can nest values. Other values stay as they are.
func structured(v value) value {
	if text := strings.TrimSpace(v.str()); text != "" && isOpener(text[0]) {
		if opened, err := parse(text); err == nil {
			return opened
		}
	}
	return v
}
