package s3

import (
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"toolcanary/internal/util/fault"
)

var credentialScope = regexp.MustCompile(`Credential=([^/]+)/\d+/([^/]+)/`)

// mockAWS is the store, the token service, and a container's and an instance's key service. Each key's id
// says where it came from, and signers is given the id and the region that signed each request to the store.
func mockAWS(t *testing.T, expiry string, signers chan<- string) string {
	var issued atomic.Int32
	keys := func(id string) string {
		return fmt.Sprintf(`{"Code": "Success", "AccessKeyId": "%s%d", "SecretAccessKey": "s", "Token": "t", "Expiration": %q}`, id, issued.Add(1), expiry)
	}
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		signer := append(credentialScope.FindStringSubmatch(r.Header.Get("Authorization")), "", "", "")
		switch r.URL.Path {
		case "/runs/a":
			signers <- strings.TrimSpace(signer[1] + " " + signer[2] + " " + r.Header.Get("X-Amz-Security-Token"))
		case "/container":
			fmt.Fprint(w, keys("container"))
		case "/latest/api/token", "/latest/meta-data/iam/security-credentials/":
			fmt.Fprint(w, "role")
		case "/latest/meta-data/iam/security-credentials/role":
			fmt.Fprint(w, keys("instance"))
		default:
			fmt.Fprintf(w, `<%[1]sResponse xmlns="https://sts.amazonaws.com/doc/2011-06-15/"><%[1]sResult><Credentials><AccessKeyId>%s</AccessKeyId>
				<SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken><Expiration>%s</Expiration></Credentials></%[1]sResult></%[1]sResponse>`,
				r.FormValue("Action"), signer[1]+r.FormValue("WebIdentityToken")+"-as-"+r.FormValue("RoleArn")+r.FormValue("ExternalId"), expiry)
		}
	})
}

const (
	sharedCredentials = `
[default]
aws_access_key_id = default
aws_secret_access_key = s
[team]
aws_access_key_id = team
aws_secret_access_key = s
aws_session_token = a#b
[self]
aws_access_key_id = self
aws_secret_access_key = s
`
	sharedConfig = `
[profile team]
region = eu-north-1 # Stockholm
[profile whole-endpoint]
endpoint_url = MOCK
aws_access_key_id = inline
aws_secret_access_key = s
[profile by-service]
services = ours
aws_access_key_id = inline
aws_secret_access_key = s
[services ours]
s3 =
  endpoint_url = MOCK
[profile reader]
role_arn = reader
source_profile = team
[profile writer]
role_arn = writer
external_id = 7
source_profile = reader
[profile self]
role_arn = admin
source_profile = self
[profile task]
role_arn = task
credential_source = EcsContainer
[profile web]
role_arn = pod
web_identity_token_file = TOKEN
[profile loop]
role_arn = r
source_profile = loop
[profile process]
credential_process = echo '{"Version": 1, "AccessKeyId": "printed", "SecretAccessKey": "s"}'
[profile garbled]
credential_process = echo hunter2
[profile sso]
sso_start_url = MOCK
sso_account_id = 1
sso_role_name = r
[profile empty]
`
)

// setUpHome writes the files above, and points every service at mock unless env says otherwise.
func setUpHome(t *testing.T, mock, env string) {
	fill := strings.NewReplacer("MOCK", mock, "TOKEN\n", fileWith(t, "jwt").Name()+"\n")
	env = "AWS_ENDPOINT_URL=MOCK AWS_ENDPOINT_URL_STS=MOCK AWS_EC2_METADATA_SERVICE_ENDPOINT=MOCK " + env + "\n"
	folder := filepath.Join(setEnv(t, strings.Fields(fill.Replace(env))...), ".aws")
	if err := errors.Join(
		os.Mkdir(folder, 0o700),
		os.WriteFile(filepath.Join(folder, "config"), []byte(fill.Replace(sharedConfig)), 0o600),
		os.WriteFile(filepath.Join(folder, "credentials"), []byte(sharedCredentials), 0o600),
	); err != nil {
		t.Fatal(err)
	}
}

// signersOfTwoRequests returns who signed each.
func signersOfTwoRequests(t *testing.T, env, expiry string) (first, second string) {
	t.Helper()
	signers := make(chan string, 2)
	setUpHome(t, mockAWS(t, expiry, signers), env)
	store, err := Opener(t.Context(), io.Discard)("runs")
	if err == nil {
		err = errors.Join(store.Delete("a"), store.Delete("a"))
	}
	if err != nil || len(signers) != 2 {
		t.Fatalf("%d requests: %v", len(signers), err)
	}
	return <-signers, <-signers
}

func TestKeysAndRegionAreFoundWhereAWSToolsFindThem(t *testing.T) {
	const container = " AWS_CONTAINER_CREDENTIALS_FULL_URI=MOCK/container"
	for _, c := range []struct{ env, want string }{
		{"", "default us-east-1"},
		{"AWS_ACCESS_KEY_ID=env AWS_SECRET_ACCESS_KEY=s AWS_SESSION_TOKEN=t AWS_PROFILE=team", "env eu-north-1 t"},
		{"AWS_PROFILE=team", "team eu-north-1 a#b"},
		{"AWS_PROFILE=team AWS_REGION=ap-south-1 AWS_DEFAULT_REGION=us-west-2", "team ap-south-1 a#b"},
		{"AWS_ENDPOINT_URL=unused AWS_ENDPOINT_URL_S3=MOCK", "default us-east-1"},
		{"AWS_ENDPOINT_URL= AWS_PROFILE=whole-endpoint", "inline us-east-1"},
		{"AWS_ENDPOINT_URL= AWS_PROFILE=by-service", "inline us-east-1"},
		{"AWS_PROFILE=writer", "team-as-reader-as-writer7 us-east-1 t"},
		{"AWS_PROFILE=self", "self-as-admin us-east-1 t"},
		{"AWS_PROFILE=task" + container, "container1-as-task us-east-1 t"},
		{"AWS_PROFILE=web", "jwt-as-pod us-east-1 t"},
		{"AWS_ROLE_ARN=pod AWS_WEB_IDENTITY_TOKEN_FILE=TOKEN", "jwt-as-pod us-east-1 t"},
		{"AWS_PROFILE=process", "printed us-east-1"},
		{"AWS_PROFILE=empty" + container, "container1 us-east-1 t"},
		{"AWS_PROFILE=empty AWS_EC2_METADATA_DISABLED=false", "instance1 us-east-1 t"},
	} {
		t.Run(c.env, func(t *testing.T) {
			if first, second := signersOfTwoRequests(t, c.env, "2999-01-01T00:00:00Z"); first != c.want || second != c.want {
				t.Errorf("signed by %q and %q, want %q", first, second, c.want)
			}
		})
	}
}

func TestExpiredKeysAreRenewed(t *testing.T) {
	first, second := signersOfTwoRequests(t, "AWS_PROFILE=empty AWS_CONTAINER_CREDENTIALS_FULL_URI=MOCK/container", "2001-01-01T00:00:00Z")
	if first == second {
		t.Errorf("both were signed by %q", first)
	}
}

func TestBadSettingsAreAnErrorBeforeAnyRequest(t *testing.T) {
	for _, c := range []struct{ env, want string }{
		{"AWS_PROFILE=empty", "no credentials were found\n"},
		{"AWS_PROFILE=empty AWS_ACCESS_KEY_ID=id", "no credentials were found\n"},
		{"AWS_PROFILE=typo", `there is no profile "typo"`},
		{"AWS_PROFILE=loop", "leads back"},
		{"AWS_PROFILE=garbled", "did not print keys"},
		{"AWS_PROFILE=sso", "aws sso login"},
		{"AWS_ENDPOINT_URL=http://id:hunter2@127.0.0.1:1", "not a plain http or https address"},
		{"AWS_CA_BUNDLE=TOKEN", "holds no certificate"},
	} {
		t.Run(c.env, func(t *testing.T) {
			setUpHome(t, serve(t, func(_ http.ResponseWriter, r *http.Request) { t.Error("a request for", r.URL) }), c.env)
			_, err := Opener(t.Context(), io.Discard)("runs")
			if fault.ExitStatus(err) != fault.StatusBadInput || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}

func TestAPrivateAuthorityIsTrustedOnlyOnceNamed(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer server.Close()
	if err := openAt(t, server.URL, io.Discard).Delete("a"); err == nil || !strings.Contains(err.Error(), "AWS_CA_BUNDLE") {
		t.Error(err)
	}
	t.Setenv("AWS_CA_BUNDLE", fileWith(t, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))).Name())
	if err := openAt(t, server.URL, io.Discard).Delete("a"); err != nil {
		t.Error(err)
	}
}
