package jsonval

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/parquet-go/jsonlite"
)

// longestFloat is the most characters that a float64 needs. A longer number may be more exact than one, and stays as it is.
const longestFloat = len("-2.2250738585072014e-308")

// AppendCanonical writes v as JSON that is the same however a program saved it, so that a reformatted log has the same traces.
func (v Value) AppendCanonical(out []byte) []byte {
	switch raw := v.Raw(); {
	case v.IsObject():
		type member struct {
			key string
			Value
		}
		members := make([]member, 0, 8)
		for key, found := range v.Members() {
			members = append(members, member{key, found})
		}
		slices.SortStableFunc(members, func(a, b member) int { return strings.Compare(a.key, b.key) })
		out = append(out, '{')
		for i, m := range members {
			if i > 0 {
				out = append(out, ',')
			}
			out = m.AppendCanonical(append(jsonlite.AppendQuote(out, m.key), ':'))
		}
		return append(out, '}')
	case v.IsArray():
		out = append(out, '[')
		for i, element := range v.Elements() {
			if i > 0 {
				out = append(out, ',')
			}
			out = element.AppendCanonical(out)
		}
		return append(out, ']')
	case v.IsString() && strings.IndexByte(raw, '\\') >= 0:
		return jsonlite.AppendQuote(out, v.Str())
	case v.is(jsonlite.Number) && len(raw) <= longestFloat && strings.ContainsAny(raw, ".eE") && v.Number() != nil:
		n, form := *v.Number(), byte('f')
		if n != 0 && (math.Abs(n) < 1e-6 || math.Abs(n) >= 1e21) {
			form = 'e'
		}
		return strconv.AppendFloat(out, n, form, -1, 64)
	default:
		return append(out, raw...)
	}
}
