package traces

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/parquet-go/jsonlite"
)

// longestFloat is the most characters that a float64 needs. A longer number may be more exact than one, and stays as it is.
const longestFloat = len("-2.2250738585072014e-308")

// appendCanonical writes v as JSON that is the same however a program saved it, so that a reformatted log has the same traces.
func (v value) appendCanonical(out []byte) []byte {
	switch raw := v.raw(); {
	case v.isObject():
		type member struct {
			key string
			value
		}
		members := make([]member, 0, 8)
		for key, found := range v.members() {
			members = append(members, member{key, found})
		}
		slices.SortStableFunc(members, func(a, b member) int { return strings.Compare(a.key, b.key) })
		out = append(out, '{')
		for i, m := range members {
			if i > 0 {
				out = append(out, ',')
			}
			out = m.appendCanonical(append(jsonlite.AppendQuote(out, m.key), ':'))
		}
		return append(out, '}')
	case v.isArray():
		out = append(out, '[')
		for i, element := range v.elements() {
			if i > 0 {
				out = append(out, ',')
			}
			out = element.appendCanonical(out)
		}
		return append(out, ']')
	case v.isString() && strings.IndexByte(raw, '\\') >= 0:
		return jsonlite.AppendQuote(out, v.str())
	case v.is(jsonlite.Number) && len(raw) <= longestFloat && strings.ContainsAny(raw, ".eE") && v.number() != nil:
		n, form := *v.number(), byte('f')
		if n != 0 && (math.Abs(n) < 1e-6 || math.Abs(n) >= 1e21) {
			form = 'e'
		}
		return strconv.AppendFloat(out, n, form, -1, 64)
	default:
		return append(out, raw...)
	}
}
