package config

import (
	"strings"
	"testing"

	"toolcanary/internal/util/tree"
)

func TestACredentialInAnAgentsCommandIsRefused(t *testing.T) {
	for _, c := range []struct {
		command Command
		want    string
	}{
		{Command{"agent", "--dsn", "host=db password=letmein1"}, "word 3 of command holds a key"},
		{Command{"sh", "-c", "SERVICE_TOKEN=q8Zr2mW1x ./agent"}, "word 3 of command holds a key"},
		{Command{"agent", "AKIA" + "ABCDEFGH12345678", "--fast"}, "word 2 of command holds a key"},
		{Command{"agent", "--api-key", "${MY_KEY}", "--token-file", "token1.txt", "--max-tokens", "4096", "{prompt}"}, ""},
		{Command{"sh", "-c", `API_KEY="$OTHER" ./agent --password $PW`}, ""},
	} {
		if err := c.command.checkCredentials(tree.Pos{}); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.command, err, c.want)
		}
	}
}
