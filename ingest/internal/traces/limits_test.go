package traces

import (
	"archive/zip"
	"bytes"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"toolcanary/ingest/internal/traces/format"
	"toolcanary/ingest/internal/traces/jsonval"
	"toolcanary/ingest/internal/traces/trace"
)

// recordLimit is the largest record that the docs promise.
const recordLimit = 64 << 20

func gzipped(text string) string {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.DefaultCompression)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

func zstandard(text string) string {
	w, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	return string(w.EncodeAll([]byte(text), nil))
}

func zipOf(t *testing.T, header *zip.FileHeader, content string) string {
	t.Helper()
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	create := w.CreateHeader
	if header.UncompressedSize64 > 0 {
		create = w.CreateRaw
	}
	member, err := create(header)
	if err == nil {
		_, err = io.WriteString(member, content)
	}
	if err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestCompressedFiles(t *testing.T) {
	a, b := chatLine("a")+"\n", chatLine("b")+"\n"
	for name, text := range map[string]string{
		"gzip members":    gzipped(a) + gzipped(b),
		"zstd frames":     zstandard(a) + zstandard(b),
		"skippable frame": "\x50\x2a\x4d\x18\x00\x00\x00\x00" + zstandard(a+b),
		"zip":             zipOf(t, &zip.FileHeader{Name: "logs/a.jsonl", Method: zip.Deflate}, a+b),
	} {
		if got := readText(t, text).places(); got != "a1 b2" {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestACompressedFileCutOffKeepsWhatCameBefore(t *testing.T) {
	var text strings.Builder
	for i := range 8000 {
		text.WriteString(chatLine(trace.Hash(0).Plus(uint64(i)).String()) + "\n")
	}
	for name, whole := range map[string]string{"gzip": gzipped(text.String()), "zstd": zstandard(text.String())} {
		y := readText(t, whole[:len(whole)*2/3])
		if len(y.traces) < 4000 || len(y.rejects) != 1 || y.rejects[0].At.Line != int64(len(y.traces))+1 || y.rejects[0].Reason != "the compressed file is cut off here" {
			t.Errorf("%s: %d traces, and rejects %v", name, len(y.traces), y.rejects)
		}
	}
}

// endless repeats one byte.
type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestLimits(t *testing.T) {
	const deep = 100_000
	a, b := chatLine("a")+"\n", "\n"+chatLine("b")+"\n"
	text := func(s string) io.Reader { return strings.NewReader(s) }
	for name, test := range map[string]struct {
		input  io.Reader
		places string
		reason string
	}{
		"deep arrays":  {text(strings.Repeat("[", deep) + strings.Repeat("]", deep) + b), "b2 !1", "nests more than 500 deep"},
		"deep objects": {text(a + strings.Repeat(`{"a":`, deep) + "1" + strings.Repeat("}", deep) + b), "a1 b3 !2", "nests more than 500 deep"},
		"never closed": {text(strings.Repeat(`[{"a":`, deep)), "!1", "nests more than 500 deep"},
		"one too deep": {text(a + strings.Repeat(`{"a":`, jsonval.MaxDepth+1) + "1" + strings.Repeat("}", jsonval.MaxDepth+1) + b), "a1 b3 !2", "nests more than 500 deep"},
		"deep and bad": {text(a + strings.Repeat(`{"a":`, jsonval.MaxDepth) + strings.Repeat("x", 4<<20) + strings.Repeat("}", jsonval.MaxDepth) + b), "a1 b3 !2", "not valid JSON"},
		"many values":  {text(a + `{"a":[` + strings.Repeat("0,", 4_000_000) + "0]}" + b), "a1 b3 !2", "more than 4000000 values"},
		"large record": {io.MultiReader(text(a+`{"a":"`), io.LimitReader(endless('x'), 2*recordLimit), text(`"}`+b)), "a1 b3 !2", "larger than 64 MiB"},
		"zstd bomb":    {text(zstandard(a) + strings.Repeat(zstandard(strings.Repeat("\x00", 8<<20)), 1000)), "a1 !2 !2", "more than 1000 times"},
		"zstd window":  {text("\x28\xb5\x2f\xfd\x00\xa8\x01\x00\x00"), "!1", "window of more than 128 MiB"},
		"zip bomb":     {text(zipOf(t, &zip.FileHeader{Name: "a.json", UncompressedSize64: 1 << 40}, "")), "!1", "more than 1000 times"},
		"zip cut off":  {text(zipOf(t, &zip.FileHeader{Name: "a.json"}, a)[:80]), "!1", "zip archive is cut off"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		y := readWith(t, Options{Paths: []string{"-"}, Stdin: test.input})
		runtime.ReadMemStats(&after)
		if y.places() != test.places || !strings.Contains(y.rejects[len(y.rejects)-1].Reason, test.reason) {
			t.Errorf("%s: got %s, with %v", name, y.places(), y.rejects)
		}
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 2*recordLimit {
			t.Errorf("%s: allocated %d MiB", name, allocated>>20)
		}
	}
}

func TestAFileOfNothingButBadRecordsIsGivenUp(t *testing.T) {
	y := readText(t, chatLine("a")+strings.Repeat("\n{}", 3*format.MaxBadRun))
	if len(y.traces) != 1 || len(y.rejects) != format.MaxBadRun+1 || y.rejects[format.MaxBadRun].Reason != format.ErrGivenUp.Error() {
		t.Errorf("%d traces and %d rejects", len(y.traces), len(y.rejects))
	}
}
