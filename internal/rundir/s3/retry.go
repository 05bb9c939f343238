package s3

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"sync/atomic"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/s3utils"

	"toolcanary/internal/util/display"
	"toolcanary/internal/util/fault"
)

const (
	patienceVariable = "TOOLCANARY_STORE_PATIENCE"
	longestPause     = 5 * time.Second
)

// patience is how a process waits out an outage.
type patience struct {
	limit       time.Duration
	interrupted <-chan struct{}
	log         io.Writer
	down        atomic.Bool // so that an outage is reported once, however many requests meet it
}

func newPatience(ctx context.Context, log io.Writer) (*patience, error) {
	limit, err := time.ParseDuration(cmp.Or(os.Getenv(patienceVariable), "5m"))
	if err != nil || limit < 0 {
		return nil, fault.Input(patienceVariable, "is not a length of time", "Write it as 30s or 10m.")
	}
	return &patience{limit: limit, interrupted: ctx.Done(), log: log}, nil
}

// retry repeats a request until the store answers it. An interruption still lets one try through, so that finished trials are saved.
func (b *bucket) retry(key string, timeout time.Duration, request func(context.Context) error) error {
	if err := cmp.Or(s3utils.CheckValidBucketName(b.name), s3utils.CheckValidObjectNamePrefix(key)); err != nil {
		return fault.Input("s3://"+b.name+"/"+key, err.Error(), "Correct the address.")
	}
	started := time.Now()
	for pause := 100 * time.Millisecond; ; pause = min(2*pause, longestPause) {
		ctx, cancel := context.WithTimeout(context.Background(), timeout)
		err := request(ctx)
		cancel()
		if final := b.explain(key, err); err == nil || final != nil {
			if b.down.Swap(false) {
				fmt.Fprintln(b.log, display.Line("store: "+b.endpoint+" answers again"))
			}
			return final
		}
		unreachable := b.endpoint + " does not answer (" + reason(err) + ")"
		if time.Since(started) < b.limit {
			if !b.down.Swap(true) {
				fmt.Fprintln(b.log, display.Line(fmt.Sprintf("store: %s; trying for up to %v", unreachable, b.limit)))
			}
			select {
			case <-time.After(pause/2 + rand.N(pause/2)):
				continue
			case <-b.interrupted:
			}
		}
		return fault.Incomplete("the object store "+unreachable,
			"Check the store and AWS_ENDPOINT_URL, then run the same command on this machine. Finished trials wait in its journal.")
	}
}

// explain words an error that another try would not cure, and returns nil for any other.
func (b *bucket) explain(key string, err error) error {
	response, _ := errors.AsType[minio.ErrorResponse](err)
	place, code, status := "s3://"+b.name, response.Code, response.StatusCode
	if local, ok := errors.AsType[*fs.PathError](err); ok {
		return local
	}
	if certificate, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fault.Input(b.endpoint, certificate.Error(), "Name the file of your authority's certificate in AWS_CA_BUNDLE.")
	}
	switch {
	case code == "NoSuchBucket":
		return fault.Input(place, b.endpoint+" has no such bucket", "Create it, or correct its name or AWS_ENDPOINT_URL.")
	case status == http.StatusNotFound:
		return &fs.PathError{Op: "open", Path: place + "/" + key, Err: fs.ErrNotExist}
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return fault.Input(place, b.endpoint+" refused the credentials ("+reason(err)+")",
			"Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and that the key may list, read, write and delete in this bucket.")
	case status < 300 || status >= 500 || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status == http.StatusConflict || code == "RequestTimeout":
		return nil
	}
	return fault.Input(place, b.endpoint+" refused the request ("+reason(err)+")", "Check the bucket's name, AWS_REGION and AWS_ENDPOINT_URL.")
}

// reason leaves out the client's layers, and the store's own message, which may repeat a signed request.
func reason(err error) string {
	if response, ok := errors.AsType[minio.ErrorResponse](err); ok {
		return response.Code
	}
	if network, ok := errors.AsType[*net.OpError](err); ok {
		return network.Err.Error()
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err.Error()
}
