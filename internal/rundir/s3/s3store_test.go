package s3

import (
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"toolcanary/internal/rundir"
	"toolcanary/internal/util/fault"
	"toolcanary/internal/workflow/cluster/clustertest"
)

func openOn(t *testing.T, secret string, log io.Writer, handler http.HandlerFunc) (rundir.Store, error) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	for _, setting := range clustertest.Env(server.URL, secret) {
		name, value, _ := strings.Cut(setting, "=")
		t.Setenv(name, value)
	}
	return Opener(t.Context(), log)("runs")
}

func TestAnUploadOutlastsAnOutage(t *testing.T) {
	var (
		tries    atomic.Int32
		received atomic.Value
		log      strings.Builder
	)
	store, err := openOn(t, "key", &log, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch received.Store(string(body)); tries.Add(1) {
		case 1:
			panic(http.ErrAbortHandler)
		case 2:
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	if err == nil {
		err = store.Upload("a", strings.NewReader("whole"))
	}
	if err != nil || tries.Load() != 3 || received.Load() != "whole" || strings.Count(log.String(), "does not answer") != 1 {
		t.Errorf("%v after %d tries, the last with %q. The log:\n%s", err, tries.Load(), received.Load(), &log)
	}
}

func TestOnlyNotFoundMeansMissing(t *testing.T) {
	t.Setenv(patienceVariable, "0s")
	for status, want := range map[int]string{404: "does not exist", 403: "refused the credentials", 301: "AWS_REGION", 500: "does not answer"} {
		store, err := openOn(t, "key", io.Discard, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
		if err == nil {
			_, err = store.Version("a")
		}
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, fs.ErrNotExist) != (status == 404) {
			t.Errorf("status %d: %v", status, err)
		}
	}
}

func TestMissingCredentialsAreAnErrorBeforeAnyRequest(t *testing.T) {
	_, err := openOn(t, "", io.Discard, func(http.ResponseWriter, *http.Request) { t.Error("the store was asked") })
	if fault.ExitStatus(err) != fault.StatusBadInput || !strings.Contains(err.Error(), "no credentials were found\n") {
		t.Error(err)
	}
}
