package config

import (
	"testing"

	"toolcanary/internal/util/tree"
)

func TestAURLWithAnEmptyPartIsRefused(t *testing.T) {
	for address, refused := range map[string]bool{
		"http://host:/v1": true, "http://:8000/v1": true, "http://[::1]:/v1": true, "http://host:0/v1": true, "http://host:80000/v1": true,
		"http://host/v1": false, "https://host:8443/v1": false, "http://[::1]/v1": false, "http://[::1]:8000": false,
	} {
		if err := CheckURL(address, tree.Pos{File: "--url"}); (err != nil) != refused {
			t.Errorf("%s: %v", address, err)
		}
	}
}
