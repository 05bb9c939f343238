package s3

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/minio/minio-go/v7/pkg/credentials"
	"gopkg.in/ini.v1"
)

var errNoKeys = errors.New("no credentials were found")

// keySource finds keys where AWS's own tools do, and again before they expire. It looks in
// the variables, then the profile, then asks the container or the instance. The library's own
// chain would hide every error, ignore a profile's role, and always ask the instance.
type keySource struct {
	credentials.Expiry
	permanent bool
	settings  settings
	client    *http.Client
}

func (k *keySource) IsExpired() bool { return !k.permanent && k.Expiry.IsExpired() }

func (k *keySource) Retrieve() (credentials.Value, error) {
	return k.RetrieveWithCredContext(&credentials.CredContext{})
}

func (k *keySource) RetrieveWithCredContext(asked *credentials.CredContext) (credentials.Value, error) {
	keys, err := k.find(&credentials.CredContext{Context: asked.Context, Client: k.client})
	switch {
	case err != nil:
		return keys, fmt.Errorf("%w: %w", errNoKeys, err)
	case keys.AccessKeyID == "" || keys.SecretAccessKey == "":
		return keys, errNoKeys
	}
	k.permanent, keys.SignerType = keys.Expiration.IsZero(), credentials.SignatureV4
	k.SetExpiration(keys.Expiration, credentials.DefaultExpiryWindow)
	return keys, nil
}

func (k *keySource) find(call *credentials.CredContext) (credentials.Value, error) {
	if keys, _ := new(credentials.EnvAWS).Retrieve(); !keys.SignerType.IsAnonymous() {
		return keys, nil
	}
	if os.Getenv("AWS_WEB_IDENTITY_TOKEN_FILE") != "" {
		return (&credentials.IAM{Endpoint: k.tokenService()}).RetrieveWithCredContext(call)
	}
	return k.ofProfile(call, k.settings.chosen, nil)
}

// ofProfile takes on the profile's role, if it has one. dependents are the profiles that led here through source_profile.
func (k *keySource) ofProfile(call *credentials.CredContext, p profile, dependents []string) (keys credentials.Value, err error) {
	role, session := p.keys["role_arn"], cmp.Or(p.keys["role_session_name"], "toolcanary")
	switch sourceName := p.keys["source_profile"]; {
	case role == "" || dependents != nil && p.keys["aws_access_key_id"] != "": // as a source, a profile's own keys come before its role
		return ownKeys(call, p)
	case p.keys["web_identity_token_file"] != "":
		identity := &credentials.IAM{Endpoint: k.tokenService()}
		identity.EKSIdentity.TokenFile, identity.EKSIdentity.RoleARN, identity.EKSIdentity.RoleSessionName = p.keys["web_identity_token_file"], role, session
		return identity.RetrieveWithCredContext(call)
	case slices.Contains(dependents, p.name):
		return keys, fmt.Errorf("the source_profile of %q leads back to it", p.name)
	case sourceName != "":
		var source profile
		if source, err = k.settings.profile(sourceName); err == nil {
			keys, err = k.ofProfile(call, source, append(dependents, p.name))
		}
	default:
		keys, err = ownKeys(call, p)
	}
	if err != nil || keys.AccessKeyID == "" {
		return keys, err
	}
	return (&credentials.STSAssumeRole{STSEndpoint: k.tokenService(), Options: credentials.STSAssumeRoleOptions{
		AccessKey: keys.AccessKeyID, SecretKey: keys.SecretAccessKey, SessionToken: keys.SessionToken,
		RoleARN: role, RoleSessionName: session, ExternalID: p.keys["external_id"], Location: k.settings.region(),
	}}).RetrieveWithCredContext(call)
}

// ownKeys are a profile's keys apart from any role. They are empty if there are none.
func ownKeys(call *credentials.CredContext, p profile) (keys credentials.Value, err error) {
	switch {
	case p.keys["aws_access_key_id"] != "":
		return credentials.Value{AccessKeyID: p.keys["aws_access_key_id"], SecretAccessKey: p.keys["aws_secret_access_key"], SessionToken: p.keys["aws_session_token"]}, nil
	case p.keys["sso_session"] != "" || p.keys["sso_start_url"] != "":
		if keys, err = (&credentials.FileAWSCredentials{Profile: p.name}).RetrieveWithCredContext(call); ini.IsErrDelimiterNotFound(err) {
			err = errors.New("a line in ~/.aws is not NAME = VALUE") // the library would quote it, and it may be a key
		}
		return keys, err
	case p.keys["credential_process"] != "": // the library would split the command at spaces, whatever its quotes
		command := exec.Command("sh", "-c", p.keys["credential_process"])
		command.Stderr = os.Stderr
		printed, err := command.Output()
		if err != nil {
			return keys, fmt.Errorf("credential_process: %w", err)
		} else if json.Unmarshal(printed, &keys) != nil {
			return keys, errors.New("credential_process did not print keys as JSON")
		}
		return keys, nil
	case os.Getenv("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI") != "" || os.Getenv("AWS_CONTAINER_CREDENTIALS_FULL_URI") != "":
		return new(credentials.IAM).RetrieveWithCredContext(call)
	case strings.EqualFold(os.Getenv("AWS_EC2_METADATA_DISABLED"), "false"): // off a cloud machine, asking would only hang
		return (&credentials.IAM{Endpoint: strings.TrimRight(os.Getenv("AWS_EC2_METADATA_SERVICE_ENDPOINT"), "/")}).RetrieveWithCredContext(call)
	}
	return keys, nil
}

// tokenService is the address of STS, which gives the keys of a role.
func (k *keySource) tokenService() string {
	amazon := "https://sts." + k.settings.region() + ".amazonaws.com"
	if strings.HasPrefix(k.settings.region(), "cn-") {
		amazon += ".cn"
	}
	return cmp.Or(k.settings.endpoint("sts"), amazon)
}
