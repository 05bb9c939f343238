package s3

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/s3utils"
	"github.com/minio/minio-go/v7/pkg/signer"

	"toolcanary/internal/rundir"
	"toolcanary/internal/util/fault"
)

// Opener opens buckets with the settings of AWS's own tools, which it reads at
// the first use. Outages are reported to log, and no longer waited out once ctx ends.
func Opener(ctx context.Context, log io.Writer) func(bucket string) (rundir.Store, error) {
	var (
		mu     sync.Mutex
		shared *server
	)
	return func(name string) (_ rundir.Store, err error) {
		mu.Lock()
		defer mu.Unlock()
		if shared == nil {
			if shared, err = connect(ctx, log); err != nil {
				return nil, err
			}
		}
		return &bucket{server: shared, name: name}, nil
	}
}

// server is what the buckets of one process share.
type server struct {
	client *minio.Client
	// endpoint is as the user wrote it. Mirrors are filed under it, with their journals.
	endpoint string
	*patience
}

func connect(ctx context.Context, log io.Writer) (*server, error) {
	waiting, err := newPatience(ctx, log)
	if err != nil {
		return nil, err
	}
	settings, err := loadSettings()
	if err != nil {
		return nil, fault.Input("the object store's settings", err.Error(), "Correct the AWS_ variables, or the files in ~/.aws.")
	}
	endpoint := settings.endpoint("s3")
	address, err := url.Parse(cmp.Or(endpoint, "https://s3.amazonaws.com"))
	if err != nil || address.Host == "" || address.User != nil || address.Scheme != "http" && address.Scheme != "https" {
		return nil, fault.Input("AWS_ENDPOINT_URL", "is not a plain http or https address", "Write it as http://localhost:8333.")
	}
	transport, err := newTransport(settings.caBundle())
	if err != nil {
		return nil, err
	}
	keys := credentials.New(&keySource{settings: settings, client: &http.Client{Transport: transport, Timeout: askTimeout}})
	if _, err := keys.GetWithContext(&credentials.CredContext{Context: ctx}); err != nil {
		return nil, fault.Input("the object store", err.Error(),
			"Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE. To use an EC2 instance's role, set AWS_EC2_METADATA_DISABLED=false.")
	}

	// MaxRetries counts the first try too. The retries are bucket.retry's.
	options := &minio.Options{Creds: keys, Secure: address.Scheme == "https", Transport: transport, Region: settings.region(), MaxRetries: 1}
	if endpoint != "" { // other stores seldom have a host name for each bucket
		options.BucketLookup = minio.BucketLookupPath
	}
	if prefix := strings.TrimRight(address.Path, "/"); prefix != "" {
		options.Transport = underPath{prefix: prefix, region: options.Region, keys: keys, next: transport}
	}
	client, err := minio.New(address.Host, options)
	if err != nil {
		return nil, fault.Input("AWS_ENDPOINT_URL", err.Error(), "Write it as http://localhost:8333.")
	}
	client.SetS3EnableDualstack(false) // as in AWS's tools, since a firewall may know only the usual hosts
	return &server{client: client, endpoint: cmp.Or(endpoint, "Amazon S3"), patience: waiting}, nil
}

// newTransport trusts only the authorities in the file caBundle, if one is named.
func newTransport(caBundle string) (*http.Transport, error) {
	transport, err := minio.DefaultTransport(false)
	if err != nil || caBundle == "" {
		return transport, err
	}
	const fix = "Name the file of your authority's certificate, in PEM form."
	certificates, err := os.ReadFile(caBundle)
	if err != nil {
		return nil, fault.Input("AWS_CA_BUNDLE", err.Error(), fix)
	}
	transport.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool()}
	if !transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(certificates) {
		return nil, fault.Input("AWS_CA_BUNDLE", caBundle+" holds no certificate", fix)
	}
	return transport, nil
}

// underPath reaches a store at an address such as https://example.com/storage/s3. The client
// knows only hosts, so each request gets the path here, and a new signature that covers it.
type underPath struct {
	prefix, region string
	keys           *credentials.Credentials
	next           http.RoundTripper
}

func (u underPath) RoundTrip(request *http.Request) (*http.Response, error) {
	keys, err := u.keys.GetWithContext(&credentials.CredContext{Context: request.Context()})
	if err != nil {
		return nil, err
	}
	moved := request.Clone(request.Context())
	moved.URL.Path = u.prefix + moved.URL.Path
	moved.URL.RawPath = s3utils.EncodePath(moved.URL.Path)
	return u.next.RoundTrip(signer.SignV4(*moved, keys.AccessKeyID, keys.SecretAccessKey, keys.SessionToken, u.region))
}
