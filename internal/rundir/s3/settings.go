package s3

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"gopkg.in/ini.v1"
)

// settings are those of AWS's own tools: a variable if it is set, and else a key of the chosen profile.
type settings struct {
	config, credentials *ini.File
	chosen              profile
}

// profile has the keys of one name from both files in ~/.aws.
type profile struct {
	name string
	keys map[string]string
}

func loadSettings() (s settings, err error) {
	if s.config, err = loadFile("AWS_CONFIG_FILE", "config"); err != nil {
		return s, err
	}
	if s.credentials, err = loadFile("AWS_SHARED_CREDENTIALS_FILE", "credentials"); err != nil {
		return s, err
	}
	s.chosen, err = s.profile(cmp.Or(os.Getenv("AWS_PROFILE"), os.Getenv("AWS_DEFAULT_PROFILE"), "default"))
	return s, err
}

// loadFile takes a missing file for an empty one. It skips a line that it cannot read, since the library's error would quote a key.
func loadFile(variable, name string) (*ini.File, error) {
	path := os.Getenv(variable)
	if home, err := os.UserHomeDir(); path == "" && err == nil {
		path = filepath.Join(home, ".aws", name)
	}
	return ini.LoadSources(ini.LoadOptions{Loose: true, AllowNestedValues: true, InsensitiveKeys: true, SkipUnrecognizableLines: true, SpaceBeforeInlineComment: true}, path)
}

func (s settings) profile(name string) (profile, error) {
	p := profile{name: name, keys: map[string]string{}}
	if name == "default" {
		maps.Copy(p.keys, s.config.Section(name).KeysHash())
	} else if !s.config.HasSection("profile "+name) && !s.credentials.HasSection(name) {
		return p, fmt.Errorf("there is no profile %q", name)
	}
	maps.Copy(p.keys, s.config.Section("profile "+name).KeysHash())
	maps.Copy(p.keys, s.credentials.Section(name).KeysHash())
	return p, nil
}

func (s settings) region() string {
	return cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION"), s.chosen.keys["region"], "us-east-1")
}

func (s settings) caBundle() string {
	return cmp.Or(os.Getenv("AWS_CA_BUNDLE"), s.chosen.keys["ca_bundle"])
}

// endpoint is the address of the service s3 or sts, or empty for Amazon's own.
func (s settings) endpoint(service string) string {
	var ofService string
	for _, line := range s.config.Section("services " + s.chosen.keys["services"]).Key(service).NestedValues() {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "endpoint_url" {
			ofService = strings.TrimSpace(value)
		}
	}
	return cmp.Or(os.Getenv("AWS_ENDPOINT_URL_"+strings.ToUpper(service)), os.Getenv("AWS_ENDPOINT_URL"), ofService, s.chosen.keys["endpoint_url"])
}
