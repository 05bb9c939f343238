package agent

import (
	"slices"
	"testing"

	"toolcanary/internal/util/redact"
)

func TestAnAgentGetsOwnKeysOnlyWhenTheyAreHandedOver(t *testing.T) {
	inherited := []string{"TOOLCANARY_AGENT_AWS_ACCESS_KEY_ID=its", "AWS_ACCESS_KEY_ID=ours", "AWS_SECRET_ACCESS_KEY=ours", "TEMPORAL_API_KEY=ours", "AWS_REGION=r"}
	if got, want := agentEnvironment(inherited, ownVariables), []string{"AWS_REGION=r", "AWS_ACCESS_KEY_ID=its"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestValuesOfTheEnvironmentAreHiddenWhateverTheirNames(t *testing.T) {
	folder := t.TempDir()
	masks := environmentMasks(nil, nil, []string{
		"A=q8Zr2mW1x", "B=plum tree river stone lamp", "DB=postgres://app:letmein99@db/shop", "MY_PASSWORD=abc123", "MY_TOKEN=plain-word",
		"LANG=en_US.UTF-8", "DATA=" + folder, "REGION=us-east-1", "STAGE=production", "MODEL=gpt-4o-mini", "PORT=8080", "DEBUG=true",
		"WIKI=https://wiki.acme.test", "SUPPORT=helpdesk@acme-corp.test", "REPO=acme-corp/billing-service",
		"HOOK=https://chat.test/in/Zr2mW1xq8", "ALERTS=https://chat.test/plum-tree",
	}, []string{"ALERTS"})
	const addresses = "https://wiki.acme.test/holiday, helpdesk@acme-corp.test, acme-corp/billing-service"
	for printed, want := range map[string]string{
		"q8Zr2mW1x, plum tree river stone lamp":                              "[key], [key]",
		"postgres://app:letmein99@db/shop refused letmein99":                 "[key] refused [key]",
		"abc123 and plain-word, not abc1234":                                 "[key] and [key], not abc1234",
		"production in us-east-1:8080 is true of gpt-4o-mini in en_US.UTF-8": "production in us-east-1:8080 is true of gpt-4o-mini in en_US.UTF-8",
		"https://chat.test/in/Zr2mW1xq8 https://chat.test/plum-tree":         "[key] [key]",
		folder:    folder,
		addresses: addresses,
	} {
		if got := redact.Keys(printed, masks.InContent...); got != want {
			t.Errorf("the answer %q became %q, want %q", printed, got, want)
		}
	}
	if got := redact.Keys("STAGE=production PORT=8080 abc123", masks.InMessages...); got != "STAGE=[key] PORT=8080 [key]" {
		t.Errorf("stderr became %q", got)
	}
}
