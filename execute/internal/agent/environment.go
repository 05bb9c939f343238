package agent

import (
	"encoding/json"
	"os"
	"slices"
	"strings"

	"toolcanary/internal/config"
	"toolcanary/internal/rundir"
	"toolcanary/internal/suite/scrub"
)

// handedOver begins a variable that an agent gets under the rest of its name. It is the way to give one that is withheld.
const handedOver = "TOOLCANARY_AGENT_"

// ownVariables let toolcanary post alerts, and reach the object store and Temporal. No agent inherits them.
var ownVariables = strings.Fields(`TOOLCANARY_WEBHOOK_URL TOOLCANARY_HEARTBEAT_URL
	AWS_ACCESS_KEY_ID AWS_ACCESS_KEY AWS_SECRET_ACCESS_KEY AWS_SECRET_KEY AWS_SESSION_TOKEN AWS_WEB_IDENTITY_TOKEN_FILE
	AWS_CONTAINER_CREDENTIALS_RELATIVE_URI AWS_CONTAINER_CREDENTIALS_FULL_URI AWS_CONTAINER_AUTHORIZATION_TOKEN AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE
	TEMPORAL_API_KEY TEMPORAL_TLS_CLIENT_KEY_PATH TEMPORAL_TLS_CLIENT_KEY_DATA`)

// withheldIn returns ownVariables with those that a run's config names for the webhook and the heartbeat.
func withheldIn(dir *rundir.Dir) ([]string, error) {
	manifest, err := dir.Manifest()
	var stored struct {
		Sweep struct {
			WebhookEnv   string `json:"webhook_env"`
			HeartbeatEnv string `json:"heartbeat_env"`
		}
	}
	if err == nil && manifest.Config != "" {
		err = json.Unmarshal([]byte(manifest.Config), &stored)
	}
	return append(slices.Clone(ownVariables), stored.Sweep.WebhookEnv, stored.Sweep.HeartbeatEnv), err
}

// agentEnvironment takes variables as NAME=value.
func agentEnvironment(inherited, withheld []string) []string {
	var kept, given []string
	for _, variable := range inherited {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, handedOver) {
			given = append(given, strings.TrimPrefix(variable, handedOver))
		} else if !slices.Contains(withheld, name) {
			kept = append(kept, variable)
		}
	}
	return append(kept, given...) // of two with one name, the later counts
}

// sessionVariables describe the machine and the user's session. Any other could be a key, whatever its name.
var sessionVariables = strings.Fields(`PATH HOME PWD OLDPWD SHELL USER LOGNAME HOSTNAME LANG LANGUAGE LC_ALL TERM COLORTERM TZ TMPDIR _`)

// environmentMasks returns what to hide in an agent's output, of its command and of the variables, each given as NAME=value.
// Answers and calls are scored, so they keep ordinary values such as a region's name. Its stderr keeps only short ones and paths.
func environmentMasks(command config.Command, keys, variables, withheld []string) config.Masks {
	const shortest, longestOrdinary = 8, 19
	values := map[string]string{}
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		if value = strings.TrimSpace(value); slices.Contains(sessionVariables, name) || isPathList(value) {
			continue
		}
		if keys = append(keys, scrub.Credentials(variable)...); len(value) >= shortest {
			values[name] = value
		}
		// A passphrase is made of ordinary words. So is an address, which calls need: only a random part of one is hidden.
		if len(value) > longestOrdinary && (!strings.ContainsAny(value, "./") || slices.Contains(withheld, name)) {
			keys = append(keys, value)
		}
	}
	masks := config.Server{Env: values}.Masks(append(keys, command.Credentials()...))
	// A short key is hidden only where it stands alone, and a short word not at all.
	for _, key := range masks.InMessages {
		if len(key) < shortest && strings.ContainsAny(key, "0123456789") && slices.Contains(keys, key) {
			masks.InContent = append(masks.InContent, key)
		}
	}
	return masks
}

// isPathList is true of a path on this machine, or of a list that begins with one.
func isPathList(value string) bool {
	first, _, _ := strings.Cut(value, string(os.PathListSeparator))
	_, err := os.Stat(first)
	return err == nil && strings.ContainsRune(first, os.PathSeparator)
}
