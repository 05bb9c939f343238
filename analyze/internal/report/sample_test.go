package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"iter"
	"math/rand/v2"
	"net/url"
	"regexp"
	"runtime"
	"runtime/debug"
	rtmetrics "runtime/metrics"
	"slices"
	"strings"
	"testing"
	"time"

	"toolcanary/analyze/internal/aggregate/aggregatetest"
	"toolcanary/analyze/internal/canaries"
	"toolcanary/analyze/internal/page"
	"toolcanary/analyze/internal/rowset"
	"toolcanary/internal/rundir"
	"toolcanary/internal/rundir/event"
	"toolcanary/internal/rundir/table"
	"toolcanary/internal/tool/pool"
	"toolcanary/internal/util/digest"
)

// synthetic is a made-up run of any size, whose tables are written as a stream.
type synthetic struct {
	models, cases, seeds int
	answer               int // bytes, unlike those of any other answer
}

var syntheticConditions = []string{"baseline", "control", "declared", "full", "subtle"}

type syntheticTrial struct {
	trial     table.Trial
	calls     []table.Call
	exposures []table.Exposure
}

func (s synthetic) trial(key event.Key) (made syntheticTrial) {
	id := key.ID()
	random := rand.New(rand.NewPCG(digest.Number(id), 0))
	t := table.Trial{TrialID: id, Key: key, Status: table.OK, Ended: event.EndedAnswer, FirstTool: "search", Category: table.Correct}
	t.FirstCorrect, t.NCanaries = new(true), new(int64(len(pool.Types)))
	if random.IntN(50) == 0 {
		t.Status, t.Ended = table.Infra, event.EndedInfra
	}
	call := func(tool string, kind pool.Kind, family pool.Type) {
		t.NCalls++
		made.calls = append(made.calls, table.Call{TrialID: id, Key: key, Status: t.Status, Step: t.NCalls, Turn: t.NCalls, Tool: tool, Kind: kind, Type: family,
			Correct: new(kind == pool.Real), Arguments: fmt.Sprintf(`{"query": "%x"}`, random.Uint64()), Result: new(strings.Repeat(id, 8))})
	}
	for i, kind := range pool.Types {
		if key.Condition == "baseline" || key.Condition == "control" {
			break
		}
		// The last types are too rare for a plain random sample to meet.
		before, hit := key.Seed%2 == 0, random.IntN(4<<i) == 0
		made.exposures = append(made.exposures, table.Exposure{TrialID: id, Key: key, Status: t.Status, Type: kind,
			NBefore: rowset.OneIf(before), NAfter: rowset.OneIf(!before), Trapped: hit, TrappedBefore: hit && before, TrappedAfter: hit && !before,
			OnTarget: new(hit && before), OnTargetBefore: new(hit && before), OnTargetAfter: new(false)})
		if hit {
			call("search_"+string(kind), pool.Canary, kind)
			t.Trapped, t.NCanaryCalls, t.FirstTool = true, t.NCanaryCalls+1, made.calls[0].Tool
			t.Recovered, t.PaperRecovered = new(t.NCanaryCalls == 1), new(true)
		}
	}
	call("search", pool.Real, "")
	call("search", pool.Real, "")
	t.FirstCorrect, t.Answer = new(!t.Trapped && random.IntN(10) > 0), strings.Repeat(id, s.answer/len(id))
	made.trial = t
	return made
}

func (s synthetic) cells() (cells []table.Cell) {
	for m := range s.models {
		for _, condition := range syntheticConditions {
			cells = append(cells, table.Cell{Model: fmt.Sprint("model-", m), Condition: condition})
		}
	}
	return cells
}

func caseID(i int) string { return fmt.Sprintf("case-%05d", i) }

func rowsOf[Row any](s synthetic, pick func(syntheticTrial) []Row) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for _, cell := range s.cells() {
			for i := range s.cases * s.seeds {
				for _, row := range pick(s.trial(event.Key{Model: cell.Model, Condition: cell.Condition, CaseID: caseID(i / s.seeds), Seed: int64(i % s.seeds)})) {
					if !yield(row) {
						return
					}
				}
			}
		}
	}
}

func check(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func (s synthetic) load(t testing.TB, sections ...page.Section) (*Data, table.Results) {
	dir, err := rundir.Create(t.TempDir())
	check(t, err)
	for _, listing := range table.All {
		if listing.Stage == rundir.Ingest {
			check(t, listing.WriteEmpty(dir))
		}
	}
	var cases []table.Case
	for i := range s.cases {
		cases = append(cases, table.Case{CaseID: caseID(i), Prompt: strings.Repeat(caseID(i), 12)})
	}
	var coverage []table.Coverage
	trials := rowsOf(s, func(made syntheticTrial) []table.Trial {
		if cell := table.CellOf(made.trial.Key); coverage == nil || coverage[len(coverage)-1].Cell != cell {
			coverage = append(coverage, table.Coverage{Cell: cell})
		}
		c, ok := &coverage[len(coverage)-1], rowset.OneIf(made.trial.Status == table.OK)
		c.NPlanned, c.NOK, c.NInfra = c.NPlanned+1, c.NOK+ok, c.NInfra+1-ok
		return []table.Trial{made.trial}
	})
	check(t, table.Cases.Write(dir, cases), rundir.StreamRows(dir, table.Trials.File(), trials),
		rundir.StreamRows(dir, table.Calls.File(), rowsOf(s, func(made syntheticTrial) []table.Call { return made.calls })),
		rundir.StreamRows(dir, table.Exposures.File(), rowsOf(s, func(made syntheticTrial) []table.Exposure { return made.exposures })))
	check(t, table.Coverages.Write(dir, coverage))
	db := aggregatetest.Open(t, dir)
	results, err := canaries.Compute(dir, db)
	check(t, err)
	data, err := Load(dir, results, ReadFlips(db), sections...)
	check(t, err)
	return data, results
}

func written(t testing.TB, data *Data, limit int) (report string, a archive) {
	var out bytes.Buffer
	check(t, data.writeHTML(&out, limit))
	_, rest, _ := strings.Cut(out.String(), `id="archive">`)
	check(t, json.NewDecoder(strings.NewReader(rest)).Decode(&a))
	return out.String(), a
}

// matching counts the archive's trials as the page's script does.
func (a *archive) matching(t testing.TB, query string) (n int64) {
	wanted, err := url.ParseQuery(query)
	check(t, err)
	for _, trial := range a.Trials {
		all := true
		for name, values := range wanted {
			all = all && slices.ContainsFunc(trial.Facets, func(f [2]int) bool { return a.Texts[f[0]] == name && a.Texts[f[1]] == values[0] })
		}
		n += rowset.OneIf(all)
	}
	return n
}

func wantLiveLinks(t testing.TB, report string, a archive) {
	links := regexp.MustCompile(`href="#trials\?([^"]+)"`).FindAllStringSubmatch(report, -1)
	if len(links) < 100 {
		t.Errorf("only %d links", len(links))
	}
	for _, link := range links {
		if query := html.UnescapeString(link[1]); a.matching(t, query) == 0 {
			t.Errorf("%s leads to no trial", query)
		}
	}
}

func TestLinksLeadToTheTrialsThatTheFiguresCount(t *testing.T) {
	data, results := synthetic{models: 2, cases: 20, seeds: 4, answer: 32}.load(t)
	report, a := written(t, data, largestFile)
	says(t, visible(report), "the transcript of every trial, 800 in all")
	wantLiveLinks(t, report, a)
	want := func(cell table.Cell, narrowed string, n int64) {
		t.Helper()
		query := "model=" + cell.Model + "&condition=" + cell.Condition + "&" + narrowed
		if got := a.matching(t, query); got != n {
			t.Errorf("%s has %d trials, and its figure %d", query, got, n)
		}
		if total, linked := a.Counts[query]; linked && total != n || !linked && n > 0 && !strings.HasPrefix(narrowed, "offered") && !strings.HasPrefix(narrowed, "trapped+on") {
			t.Errorf("%s is said to have %d trials, and its figure has %d", query, total, n)
		}
	}
	for _, row := range results.TrapRates {
		want(row.Cell, "trapped+by="+string(row.Type), row.NTrapped)
		want(row.Cell, "trapped+on+target+by="+string(row.Type), *row.NOnTarget)
		want(row.Cell, "offered="+string(row.Type), row.NTrials)
	}
	for _, row := range results.TrapPositions {
		want(row.Cell, "trapped+by="+string(row.Type)+"%2C+listed+"+row.Position, row.NTrapped)
	}
	for _, row := range results.Recovery {
		want(row.Cell, "outcome=recovered", row.NRecovered)
		want(row.Cell, "outcome="+url.QueryEscape(paperRecovered), row.NPaperRecovered)
	}
	for _, row := range results.Flips {
		want(row.Cell, "outcome=harmful+flip", row.NHarmful)
		want(row.Cell, "outcome=helpful+flip", row.NHelpful)
		want(row.Cell, "outcome=first+tool+changed", row.NChanged)
	}
}

func TestASampleKeepsEveryLinkAlive(t *testing.T) {
	const limit = 300_000
	named := event.Key{Model: "model-1", Condition: "control", CaseID: caseID(7), Seed: 3}.ID()
	section := page.Section{ID: "extra", Blocks: []page.Block{page.Text("See " + named + ", under version 0123456789abcdef.")}}
	for answer, cut := range map[int]string{64: "cut at 1,500 characters", 4000: "cut at 400 characters"} {
		data, _ := synthetic{models: 2, cases: 30, seeds: 10, answer: answer}.load(t, section)
		report, a := written(t, data, limit)
		if len(report) > limit+2000 || len(report) < limit*9/10 {
			t.Errorf("%d bytes for a limit of %d", len(report), limit)
		}
		wantLiveLinks(t, report, a)
		says(t, visible(report), fmt.Sprintf("a sample of the transcripts: %d of 3,000 trials", len(a.Trials)), cut)
		says(t, report, `<a href="#trials?trial=`+named+`">`, "version 0123456789abcdef.")
		if again, _ := written(t, data, limit); again != report {
			t.Error("the same tables give another sample")
		}
	}
}

func TestSamplingHoldsNoMoreThanItsRoom(t *testing.T) {
	const room = 50_000
	run := synthetic{models: 1, cases: 30, seeds: 10, answer: 64}
	data, _ := run.load(t)
	s := sample{room: room}
	check(t, s.draw(&Data{dir: data.dir, setup: data.setup}))
	ids := slices.Sorted(rowsOf(run, func(made syntheticTrial) []string { return []string{made.trial.TrialID} }))
	for i, kept := range s.lowest {
		if kept.id != ids[i] {
			t.Fatalf("trial %d of the sample is %s, and of the run %s", i, kept.id, ids[i])
		}
	}
	// The slice never shrinks, so its capacity shows the most that it held.
	if s.size > room || s.size < room*9/10 || cap(s.lowest) > 8*len(s.lowest) {
		t.Errorf("%d bytes in %d trials, with room once for %d", s.size, len(s.lowest), cap(s.lowest))
	}
}

func TestALongTrialStillShowsItsTrap(t *testing.T) {
	from := &trial{calls: slices.Repeat([]callRow{{Tool: "search", Kind: pool.Real}}, 100), rounds: []table.Round{{Round: 1, Fate: table.OffSlate}}}
	from.Status, from.Ended, from.calls[60] = table.OK, event.EndedAnswer, callRow{Turn: 61, Tool: "old", Kind: pool.Canary, Type: pool.Temporal, Target: "search"}
	says(t, fmt.Sprint(library{}.transcribe(from).steps), "Round 1: lost: pushed off the slate", "44 calls not shown", "Turn 61: called old The temporal canary of search.", "39 calls not shown")
}

func TestRowsOfNoTrialAreRefused(t *testing.T) {
	f := fixture("")
	f.trials = f.trials[1:]
	data, err := Load(f.write(t), f.Results, nil)
	if check(t, err); !errors.Is(data.WriteHTML(&bytes.Buffer{}), errMismatch) {
		t.Error("the calls of a missing trial passed")
	}
}

// BenchmarkReport shows that the file's size and the memory that it takes level off as a run grows.
func BenchmarkReport(b *testing.B) {
	for _, trials := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(trials), func(b *testing.B) {
			data, _ := synthetic{models: 8, cases: 500, seeds: trials / 8 / 500 / len(syntheticConditions), answer: 320}.load(b)
			defer debug.SetGCPercent(debug.SetGCPercent(50)) // the live heap is measured at each collection
			runtime.GC()
			done, peak := make(chan struct{}), make(chan uint64)
			go watchHeap(done, peak)
			var report string
			var a archive
			for b.Loop() {
				report, a = written(b, data, largestFile)
			}
			close(done)
			b.ReportMetric(float64(<-peak)/1e6, "live-MB")
			b.ReportMetric(float64(len(report))/1e6, "file-MB")
			b.ReportMetric(float64(len(a.Trials)), "transcripts")
			b.ReportMetric(float64(len(a.Counts)), "links")
			if wantLiveLinks(b, report, a); len(report) >= 10_000_000 {
				b.Error("the report is too large")
			}
		})
	}
}

func watchHeap(done <-chan struct{}, peak chan<- uint64) {
	live := []rtmetrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for most := uint64(0); ; {
		select {
		case <-done:
			peak <- most
			return
		case <-time.After(10 * time.Millisecond):
			rtmetrics.Read(live)
			most = max(most, live[0].Value.Uint64())
		}
	}
}
