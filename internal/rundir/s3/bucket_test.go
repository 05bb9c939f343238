package s3

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/minio/minio-go/v7"

	"toolcanary/internal/rundir"
	"toolcanary/internal/util/fault"
)

// TestMain keeps the tests from the machine's own AWS settings, and from every host but loopback.
func TestMain(m *testing.M) {
	for _, setting := range os.Environ() {
		if name, _, _ := strings.Cut(setting, "="); strings.HasPrefix(name, "AWS_") {
			_ = os.Unsetenv(name)
		}
	}
	minio.DefaultTransport = func(bool) (*http.Transport, error) {
		return &http.Transport{DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			if !strings.HasPrefix(address, "127.0.0.1:") {
				panic("a test tried to reach " + address)
			}
			return new(net.Dialer).DialContext(ctx, network, address)
		}}, nil
	}
	m.Run()
}

// setEnv gives the test an empty home folder, and these NAME=VALUE settings.
func setEnv(t *testing.T, settings ...string) (home string) {
	home = t.TempDir()
	for _, setting := range append(settings, "HOME="+home) {
		name, value, _ := strings.Cut(setting, "=")
		t.Setenv(name, value)
	}
	return home
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func openAt(t *testing.T, endpoint string, log io.Writer) rundir.Store {
	t.Helper()
	setEnv(t, "AWS_ENDPOINT_URL="+endpoint, "AWS_ACCESS_KEY_ID=id", "AWS_SECRET_ACCESS_KEY=secret")
	store, err := Opener(t.Context(), log)("runs")
	if err != nil {
		t.Fatal(err)
	}
	return store
}

func fileWith(t *testing.T, content string) *os.File {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "file"))
	if err == nil {
		t.Cleanup(func() { _ = file.Close() })
		_, err = file.WriteString(content)
	}
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestAnUploadOutlastsAnOutage(t *testing.T) {
	for _, content := range []string{"whole", ""} {
		var (
			tries    atomic.Int32
			received atomic.Value
			log      strings.Builder
		)
		store := openAt(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			switch received.Store(string(body)); tries.Add(1) {
			case 1:
				panic(http.ErrAbortHandler)
			case 2:
				w.WriteHeader(http.StatusServiceUnavailable)
			}
		}), &log)
		err := store.Upload("a", fileWith(t, content))
		if err != nil || tries.Load() != 3 || received.Load() != content || strings.Count(log.String(), "does not answer") != 1 {
			t.Errorf("%v after %d tries, the last with %q. The log:\n%s", err, tries.Load(), received.Load(), &log)
		}
	}
}

func TestADownloadThatBreaksOffStartsAgain(t *testing.T) {
	var tries atomic.Int32
	store := openAt(t, serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Last-Modified", "Thu, 01 Jan 2026 00:00:00 GMT")
		if tries.Add(1) == 1 {
			w.Header().Set("Content-Length", "100")
			fmt.Fprint(w, "an older and longer ")
		}
		fmt.Fprint(w, "text")
	}), io.Discard)
	file := fileWith(t, "")
	if err := store.Download("a", file); err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(file.Name()); string(got) != "text" {
		t.Errorf("got %q", got)
	}
}

func TestAListingHasEveryPageOnceInOrder(t *testing.T) {
	var requests atomic.Int32
	store := openAt(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
		page := `<Contents><Key>c</Key></Contents><CommonPrefixes><Prefix>b/</Prefix></CommonPrefixes>`
		if r.FormValue("continuation-token") == "" {
			page = `<Contents><Key>a</Key></Contents><IsTruncated>true</IsTruncated><NextContinuationToken>2</NextContinuationToken>`
		}
		if requests.Add(1) == 2 {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		fmt.Fprint(w, "<ListBucketResult>"+page+"</ListBucketResult>")
	}), io.Discard)
	got, err := store.List("")
	if want := []rundir.Object{{Key: "a"}, {Key: "b/"}, {Key: "c"}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestOnlyNotFoundMeansMissing(t *testing.T) {
	t.Setenv(patienceVariable, "0s")
	for status, want := range map[int]string{404: "does not exist", 403: "refused the credentials", 301: "AWS_REGION", 500: "does not answer"} {
		_, err := openAt(t, serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }), io.Discard).Version("a")
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, fs.ErrNotExist) != (status == 404) {
			t.Errorf("status %d: %v", status, err)
		}
	}
}

func TestABadNameIsNotTakenForAnOutage(t *testing.T) {
	t.Setenv(patienceVariable, "0s")
	store := openAt(t, serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the store was asked") }), io.Discard)
	if err := store.Upload(strings.Repeat("x", 1025), strings.NewReader("")); fault.ExitStatus(err) != fault.StatusBadInput {
		t.Error(err)
	}
}

func TestTheSignatureCoversAnEndpointsPath(t *testing.T) {
	var requests atomic.Int32
	for _, prefix := range []string{"", "/storage/s3"} {
		endpoint := serve(t, func(_ http.ResponseWriter, r *http.Request) {
			requests.Add(1)
			if r.RequestURI != prefix+"/runs/a%20b%2B%C3%BC" {
				t.Errorf("the store was asked for %s", r.RequestURI)
			}
			if got, want := r.Header.Get("Authorization"), signatureOf(r, "secret"); !strings.HasSuffix(got, "Signature="+want) {
				t.Errorf("got %s, want the signature %s", got, want)
			}
		}) + prefix + "/"
		store := openAt(t, endpoint, io.Discard)
		if err := errors.Join(store.Upload("a b+ü", strings.NewReader("x")), store.Delete("a b+ü")); err != nil {
			t.Error(err)
		}
		if store.Address() != endpoint {
			t.Errorf("the address is %s, so the mirrors of %s would be lost", store.Address(), endpoint)
		}
	}
	if requests.Load() != 4 {
		t.Errorf("%d requests", requests.Load())
	}
}

// signatureOf is AWS's Signature Version 4, for a request with no query.
func signatureOf(r *http.Request, secret string) string {
	claimed := regexp.MustCompile(`Credential=[^/]+/([^,]+), ?SignedHeaders=([^,]+)`).FindStringSubmatch(r.Header.Get("Authorization"))
	scope, signed := claimed[1], claimed[2]
	r.Header.Set("Host", r.Host)
	lines := []string{r.Method, r.RequestURI, ""}
	for name := range strings.SplitSeq(signed, ";") {
		lines = append(lines, name+":"+r.Header.Get(name))
	}
	request := strings.Join(append(lines, "", signed, r.Header.Get("X-Amz-Content-Sha256")), "\n")
	message := fmt.Sprintf("AWS4-HMAC-SHA256\n%s\n%s\n%x", r.Header.Get("X-Amz-Date"), scope, sha256.Sum256([]byte(request)))
	key := []byte("AWS4" + secret)
	for _, part := range append(strings.Split(scope, "/"), message) {
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(part))
		key = mac.Sum(nil)
	}
	return fmt.Sprintf("%x", key)
}
