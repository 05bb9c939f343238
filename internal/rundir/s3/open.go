package s3

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/logging"
	"gocloud.dev/blob/s3blob"

	"toolcanary/internal/rundir"
	"toolcanary/internal/util/fault"
)

// Opener opens buckets with the settings of AWS's own tools, which it reads at
// the first use. Outages are told to log, and no longer waited out once ctx ends.
func Opener(ctx context.Context, log io.Writer) func(bucket string) (rundir.Store, error) {
	var (
		mu      sync.Mutex
		client  *s3.Client
		waiting *patience
	)
	return func(name string) (_ rundir.Store, err error) {
		mu.Lock()
		defer mu.Unlock()
		if client == nil {
			if waiting, err = newPatience(ctx, log); err != nil {
				return nil, err
			}
			if client, err = connect(ctx); err != nil {
				return nil, err
			}
		}
		objects, err := s3blob.OpenBucket(ctx, client, name, &s3blob.Options{RequestChecksumCalculation: aws.RequestChecksumCalculationWhenRequired})
		if err != nil {
			return nil, err
		}
		return &bucket{objects: objects, name: name, endpoint: cmp.Or(aws.ToString(client.Options().BaseEndpoint), "Amazon S3"), patience: waiting}, nil
	}
}

func connect(ctx context.Context) (*s3.Client, error) {
	// Off a cloud machine, asking for the instance's role would only hang.
	metadata := imds.ClientDisabled
	if strings.EqualFold(os.Getenv("AWS_EC2_METADATA_DISABLED"), "false") {
		metadata = imds.ClientEnabled
	}
	settings, err := config.LoadDefaultConfig(ctx, config.WithEC2IMDSClientEnableState(metadata), config.WithDefaultRegion("us-east-1"), config.WithLogger(logging.Nop{}),
		config.WithHTTPClient(awshttp.NewBuildableClient().WithTransportOptions(func(t *http.Transport) { t.ResponseHeaderTimeout = time.Minute })))
	if err != nil {
		return nil, fault.Input("the object store's settings", err.Error(), "Correct the AWS_ variables, or the files in ~/.aws.")
	}
	if _, err := settings.Credentials.Retrieve(ctx); err != nil {
		problem := "no credentials were found"
		if !strings.Contains(err.Error(), "access disabled to EC2 IMDS") {
			problem += ": " + err.Error()
		}
		return nil, fault.Input("the object store", problem,
			"Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE. To use an EC2 instance's role, set AWS_EC2_METADATA_DISABLED=false.")
	}
	client := s3.NewFromConfig(settings, func(o *s3.Options) {
		o.Retryer = aws.NopRetryer{}
		// Other stores seldom have a host name for each bucket, or Amazon's newer checksums.
		o.UsePathStyle = o.BaseEndpoint != nil
		o.RequestChecksumCalculation, o.ResponseChecksumValidation = aws.RequestChecksumCalculationWhenRequired, aws.ResponseChecksumValidationWhenRequired
	})
	if endpoint := client.Options().BaseEndpoint; endpoint != nil {
		if u, err := url.Parse(*endpoint); err != nil || u.Host == "" || u.User != nil || u.Scheme != "http" && u.Scheme != "https" {
			return nil, fault.Input("AWS_ENDPOINT_URL", "is not a plain http or https address", "Write it as http://localhost:8333.")
		}
	}
	return client, nil
}
