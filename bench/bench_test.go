package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"
	"time"

	"toolcanary/bench/internal/stub"
)

func TestPrefixTreeSize(t *testing.T) {
	for _, test := range []struct {
		prompts [][]int
		want    int
	}{
		{nil, 0},
		{[][]int{{1, 2, 3}, {1, 2, 3}}, 3},
		{[][]int{{1, 2, 3}, {1, 2}, {}}, 3},
		{[][]int{{1, 2}, {3, 2}}, 4}, // an equal ending saves nothing
		{[][]int{{1, 2, 3, 4}, {1, 5}, {1, 2, 6}, {7}}, 7},
	} {
		if got := prefixTreeSize(test.prompts); got != test.want {
			t.Errorf("%v: got %d, want %d", test.prompts, got, test.want)
		}
	}
}

func TestPrefixTreeSizeEqualsTheSetOfPrefixes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		prompts, prefixes := make([][]int, random.IntN(12)), map[string]bool{}
		for i := range prompts {
			for range random.IntN(7) {
				prompts[i] = append(prompts[i], random.IntN(3))
				prefixes[fmt.Sprint(prompts[i])] = true
			}
		}
		if got := prefixTreeSize(prompts); got != len(prefixes) {
			t.Fatalf("%v: got %d, want %d", prompts, got, len(prefixes))
		}
	}
}

func TestBusyShare(t *testing.T) {
	for _, test := range []struct {
		requests, longestTrial int
		leastWall              time.Duration
		shareOfOneSecond       float64
	}{
		{8, 2, 400 * time.Millisecond, 0.4},
		{9, 2, 600 * time.Millisecond, 0.45}, // the ninth request needs a third round
		{5, 4, 800 * time.Millisecond, 0.25}, // one trial's turns set the pace
	} {
		load := slotLoad{requests: test.requests, longestTrial: test.longestTrial, slots: 4, each: 200 * time.Millisecond}
		if wall, share := load.leastWall(), load.busyShare(time.Second); wall != test.leastWall || math.Abs(share-test.shareOfOneSecond) > 1e-12 {
			t.Errorf("%+v: got %s and %g", test, wall, share)
		}
	}
}

func TestRatesLeaveOutStartUp(t *testing.T) {
	runs := twoSizes{
		small: sample{usage{CPU: 6 * time.Second, Wall: 3 * time.Second}, stub.Tally{Requests: 100}},
		large: sample{usage{CPU: 15 * time.Second, Wall: 3 * time.Second}, stub.Tally{Requests: 1000}},
	}
	var r rates
	if err := r.add(runs, cpuTime); err != nil || r.median() != 100 {
		t.Errorf("900 more requests in 9 more seconds gave %v, %v", r, err)
	}
	if err := r.add(runs, wallTime); err == nil {
		t.Errorf("equal times gave a rate: %v", r)
	}
	if odd, even := (rates{9, 1, 2}).median(), (rates{9, 1, 2, 4}).median(); odd != 2 || even != 3 {
		t.Errorf("the medians are %g and %g, want 2 and 3", odd, even)
	}
}

func TestVerdicts(t *testing.T) {
	overTheLimit := atMost(1.5)
	overTheLimit.otherwiseMissed = true
	for want, r := range map[string]row{
		"| 1,234× | at least 100× | met |":        {ratio: 1234.4, target: atLeast(100)},
		"| 43.4× |  |  |":                         {ratio: 43.4},
		"| 0.500× | at least 0.5× | met |":        {ratio: 0.5, target: atLeast(0.5)},
		"| 99.97× | at least 100× | **missed** |": {ratio: 99.97, target: atLeast(100)},
		"| 1.102× | at most 1.1× | **missed** |":  {ratio: 1.102, target: atMost(1.1)},
		"| 1.00× | at most 1.5× | **missed** |":   {ratio: 1, target: overTheLimit},
	} {
		if got := markdown([]row{r}, ""); !strings.Contains(got, want) {
			t.Errorf("want %s in:\n%s", want, got)
		}
	}
}

func TestByCaseKeepsTheTurnsInOrder(t *testing.T) {
	turn := func(prompt, last string) []byte {
		return fmt.Appendf(nil, `{"messages":[{"role":"system","content":"s"},{"role":"user","content":%q},{"role":"user","content":%q}]}`, prompt, last)
	}
	recorded := recording{{body: turn("b", "1")}, {body: turn("a", "1")}, {body: turn("b", "2")}}
	got, err := recorded.byCase([]caseConfig{{Prompt: "a"}, {Prompt: "b"}})
	if want := [][][]byte{{turn("a", "1")}, {turn("b", "1"), turn("b", "2")}}; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %s, %v", got, err)
	}
	if _, err := recorded.byCase([]caseConfig{{Prompt: "a"}}); err == nil {
		t.Error("a request of no case was accepted")
	}
}

func TestRecordAddsUpTheTimings(t *testing.T) {
	echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) }))
	defer echo.Close()
	post := func(bodies ...string) (recording, error) {
		return record(echo.URL, func(proxy string) error {
			for _, body := range bodies {
				_ = fetch(context.Background(), http.MethodPost, proxy+chatPath, []byte(body), io.Discard) // record must notice by itself
			}
			return fetch(context.Background(), http.MethodGet, proxy+"/props", nil, io.Discard)
		})
	}
	recorded, err := post(`{"timings":{"prompt_n":700,"predicted_n":5}}`, `{"timings":{"prompt_n":12,"cache_n":690,"predicted_n":6}}`)
	if computed, generated := recorded.totals(); err != nil || len(recorded) != 2 || computed != 712 || generated != 11 {
		t.Errorf("got %d requests, %d computed, %d generated, %v", len(recorded), computed, generated, err)
	}
	if _, err := post(`{}`); err == nil {
		t.Error("a reply without timings was counted as free")
	}
}
