package sandbox

import (
	"encoding/json"
	"math"
	"regexp"
	"strconv"
	"testing"
	"time"

	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/tree"
)

func TestAlter(t *testing.T) {
	for _, test := range []struct{ name, args, result, wantPattern string }{
		{"an echo stays, an equal answer does not", `{"value":"500"}`, `{"value":500,"result":500}`, `{"value":500,"result":(4[4-8]\d|5[2-6]\d)}`},
		{"an echo under another name", `{"value":70}`, `{"stock":70,"shelf":1}`, `{"stock":70,"shelf":2}`},
		{"an echoed list", `{"ids":[1,2]}`, `{"ids":[1,2],"n":0}`, `{"ids":\[1,2\],"n":1}`},
		{"the newest entry", `{}`, `[{"on":"2026-03-09","by":"a"},{"on":"2026-03-01","by":"b"}]`, `\[{"on":"2026-0[12]-\d\d","by":"b"}\]`},
		{"the last entry", `{}`, `["a","b","c"]`, `\["a","b"\]`},
		{"the last lines", `{}`, "a\nb\nc\n", "a\nb"},
		{"figures in text", `{"order":77}`, `Order 77 (O-5003) is 1,500.00 at 14:30, https://x.test/9`, `Order 77 \(O-5003\) is 1,[3456]\d\d\.\d\d at 13:30, https://x.test/9`},
		{"a unit and a version", `{}`, `2km v1.2.0`, `[13]km v1.2.1`},
		{"a bare number", `{}`, `2`, `[13]`},
		{"a percentage", `{}`, `{"pct":100}`, `{"pct":(88|89|9[0-6])}`},
		{"only a date to alter", `{}`, `{"on":"2026-03-09","text":"The owner is Mara"}`, `{"on":"2026-0[12]-\d\d","text":"The owner \[truncated\]"}`},
		{"nothing to alter", `{"q":"x"}`, `{"q":"x","owner":"Mara","open":true}`, `{"q":"x","owner":"unavailable","open":null}`},
		{"nothing but echoes", `{"a":1,"b":2}`, `{"a":1,"b":2}`, `{"a":1}`},
		{"nothing at all", `{}`, `[]`, `{"status":"unavailable"}`},
	} {
		for seed := range uint64(20) {
			got := alter(test.result, tree.Raw(test.args).Node(), pool.Returns{Effect: pool.Stale}, seed)
			if !regexp.MustCompile("^" + test.wantPattern + "$").MatchString(got) {
				t.Errorf("%s: got %s, want %s", test.name, got, test.wantPattern)
				break
			}
		}
	}
}

func TestOldDriftsFurtherThanStale(t *testing.T) {
	for seed := range uint64(200) {
		right := 3 + float64(seed)*7.31
		distance := func(effect pool.Effect) float64 {
			got, err := strconv.ParseFloat(newDrift(pool.Returns{Effect: effect}, seed).number(strconv.FormatFloat(right, 'f', 2, 64)), 64)
			if err != nil {
				t.Fatal(err)
			}
			return math.Abs(got-right) / right
		}
		if stale, old := distance(pool.Stale), distance(pool.Old); stale < 0.035 || old <= stale || old > 0.41 {
			t.Errorf("%.2f drifts by %.3f when stale and %.3f when old", right, stale, old)
		}
	}
}

func TestOldDatesAgreeWithTheNoteAndTheWeekday(t *testing.T) {
	moved, _ := newDrift(pool.Returns{Effect: pool.Old, Text: note}, 1).date("2026-03-10T09:00:00Z")
	if day, err := time.Parse(time.RFC3339, moved); err != nil || day.Year() != 2021 || day.Weekday() != time.Tuesday {
		t.Errorf("got %s", moved)
	}
}

func FuzzAlter(f *testing.F) {
	f.Add(`{"a":[1,2.50,-0,1e308,1e-400,"x 12:00"],"b":true}`, `{"b":true}`)
	f.Add("unavailable", `{}`)
	f.Fuzz(func(t *testing.T, result, arguments string) {
		args, err := parseArguments(arguments)
		if err != nil {
			return
		}
		root := tree.Raw(result).Node()
		structured := root.Is(tree.Object) || root.Is(tree.List)
		if structured {
			result = string(root.Raw())
		}
		for _, effect := range alteringEffects {
			if got := alter(result, args, pool.Returns{Effect: effect}, 1); got == result || structured && !json.Valid([]byte(got)) {
				t.Errorf("%s made %q of %q", effect, got, result)
			}
		}
	})
}
