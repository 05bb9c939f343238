package columnar

import (
	"bytes"
	"io"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
)

type label string

type Inner struct {
	Name  label `parquet:"name,dict"`
	Small int32 `parquet:"small"`
}

type wide struct {
	ID string `parquet:"id"`
	Inner
	Note   string   `parquet:"note,optional,dict"`
	Text   string   `parquet:"text,optional"`
	Given  *string  `parquet:"given,optional"`
	Flag   bool     `parquet:"flag"`
	Maybe  *bool    `parquet:"maybe,optional"`
	Count  *int64   `parquet:"count,optional,dict"`
	Line   int64    `parquet:"line,optional"`
	Time   int64    `parquet:"time,timestamp(microsecond)"`
	Share  *float64 `parquet:"share,optional"`
	Weight float64  `parquet:"weight"`
}

// other has wide's columns in another order, some left out, some added, and required for optional and the reverse.
type other struct {
	Share   float64 `parquet:"share"`
	Absent  *bool   `parquet:"absent,optional"`
	Flag    *bool   `parquet:"flag,optional"`
	Note    string  `parquet:"note"`
	Name    *string `parquet:"name,optional"`
	Missing string  `parquet:"missing"`
	Text    *string `parquet:"text,optional"`
	Left    int64   `parquet:"-"`
}

type converted struct {
	Small int64  `parquet:"small"`
	ID    string `parquet:"id"`
}

type listed struct {
	ID   string   `parquet:"id"`
	Tags []string `parquet:"tags,list"`
}

func randomFile(t testing.TB, random *rand.Rand, n int) ([]wide, []byte) {
	t.Helper()
	density := []float64{0, 0.02, 0.5, 1}[random.IntN(4)]
	text := func(kinds int) string {
		return strings.Repeat(string(rune('à'+random.IntN(kinds))), random.IntN(kinds))
	}
	rows := make([]wide, n)
	for i := range rows {
		rows[i] = wide{ID: text(40), Inner: Inner{label(text(3)), random.Int32()}, Flag: random.IntN(2) == 0, Time: random.Int64(), Weight: random.NormFloat64()}
		for _, set := range []func(*wide){
			func(w *wide) { w.Note = text(9) }, func(w *wide) { w.Text = text(90) }, func(w *wide) { w.Given = new(text(2)) },
			func(w *wide) { w.Maybe = new(random.IntN(2) == 0) }, func(w *wide) { w.Count = new(random.Int64N(5)) },
			func(w *wide) { w.Line = random.Int64N(3) }, func(w *wide) { w.Share = new(random.Float64()) },
		} {
			if random.Float64() < density {
				set(&rows[i])
			}
		}
	}
	var file bytes.Buffer
	err := parquet.Write(&file, rows, parquet.PageBufferSize(64<<random.IntN(8)), parquet.MaxRowsPerRowGroup(100+random.Int64N(900)),
		parquet.DataPageVersion(1+random.IntN(2)), parquet.DictionaryMaxBytes(int64(random.IntN(2)*50)))
	if err != nil {
		t.Fatal(err)
	}
	return rows, file.Bytes()
}

func section(file []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file)))
}

func readAll[Row any](file []byte) (rows []Row, err error) {
	rows = []Row{}
	err = Read(section(file), func(batch []Row) bool {
		rows = append(rows, batch...)
		return true
	})
	return rows, err
}

func agrees[Row any](t *testing.T, file []byte, wantByColumn bool) {
	t.Helper()
	want, err := parquet.Read[Row](bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	got, err := readAll[Row](file)
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("%T: %d rows differ from parquet-go's %d: %v", got, len(got), len(want), err)
	}
	rows, _ := open[Row](section(file))
	if _, is := rows.(*byColumn[Row]); is != wantByColumn {
		t.Fatalf("%T is read by %T", got, rows)
	}
}

func TestRowsEqualThoseOfTheGenericReader(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 60 {
		_, file := randomFile(t, random, min(i*i, random.IntN(1500)))
		agrees[wide](t, file, true)
		agrees[other](t, file, true)
		agrees[converted](t, file, false)
		agrees[listed](t, file, false)
	}
}

// Nothing checks the footer, so a flip there may rename a column or retype it. It must never give another value.
func TestADamagedFileIsRefusedOrReadRightly(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	want, file := randomFile(t, random, 150)
	for cut := 0; cut < len(file); cut += 97 {
		if _, err := readAll[wide](file[:cut]); err == nil {
			t.Fatalf("the first %d bytes were read as a whole file", cut)
		}
	}
	refused := 0
	for range 1500 {
		damaged, at := bytes.Clone(file), random.IntN(len(file))
		damaged[at] ^= 1 << random.IntN(8)
		got, err := readAll[wide](damaged)
		if err != nil {
			refused++
			continue
		}
		if len(got) != len(want) {
			t.Fatalf("a flip at %d gave %d rows of %d", at, len(got), len(want))
		}
		for i := range got {
			if id, weight := got[i].ID, got[i].Weight; id != "" && id != want[i].ID || weight != 0 && weight != want[i].Weight {
				t.Fatalf("a flip at %d changed row %d to %+v", at, i, got[i])
			}
		}
	}
	if refused < 500 {
		t.Errorf("only %d flips were noticed", refused)
	}
}

func TestTextSizer(t *testing.T) {
	if got := textSizer[wide]()(&wide{ID: "ab", Inner: Inner{Name: "cde"}, Given: new("f"), Line: 9}); got != 6 {
		t.Errorf("got %d bytes, want 6", got)
	}
}

func BenchmarkRead(b *testing.B) {
	_, file := randomFile(b, rand.New(rand.NewPCG(5, 6)), 20_000)
	b.Run("columnar", func(b *testing.B) {
		for b.Loop() {
			_ = Read(section(file), func([]wide) bool { return true })
		}
	})
	b.Run("generic", func(b *testing.B) {
		for b.Loop() {
			_, _ = parquet.Read[wide](bytes.NewReader(file), int64(len(file)))
		}
	})
}
