package config

import (
	"cmp"
	"time"

	"toolcanary/internal/rundir/nights"
	"toolcanary/internal/util/tree"
)

const (
	defaultKeep         = 30
	defaultResumeWithin = 20 * time.Hour
	defaultRetryWithin  = time.Hour
)

// Sweep says how nights are compared and kept, and who is told. Its methods fill in the defaults.
type Sweep struct {
	Reference    nights.Reference `json:"reference,omitempty"`
	Keep         int              `json:"keep,omitempty"`
	ResumeWithin Duration         `json:"resume_within,omitempty"`
	// WebhookEnv and HeartbeatEnv name environment variables, since whoever has such a URL can post to it.
	WebhookEnv   string `json:"webhook_env,omitempty"`
	HeartbeatEnv string `json:"heartbeat_env,omitempty"`
}

// NightsKept is the number of latest finished nights whose runs are never pruned.
func (s Sweep) NightsKept() int { return cmp.Or(s.Keep, defaultKeep) }

// Resumable is how long after its start an unfinished night is taken up again.
func (s Sweep) Resumable() time.Duration {
	return cmp.Or(time.Duration(s.ResumeWithin), defaultResumeWithin)
}

// Retryable is how long a night waits for a failed model while others are done. It is short unless the config
// sets resume_within, since those others are not measured again until a new night begins.
func (s Sweep) Retryable() time.Duration {
	return cmp.Or(time.Duration(s.ResumeWithin), defaultRetryWithin)
}

// LoadSweep reads only that key of the config that Load would read, since flags may yet complete the rest.
func LoadSweep(path string) (Sweep, error) {
	if path = Find(path); path == "" {
		return Sweep{}, nil
	}
	root, err := tree.ReadFile(path)
	if err != nil {
		return Sweep{}, err
	}
	var c Config
	if err := cmp.Or(tree.Decode(root, &c), checkSweep(root.Get("sweep"))); err != nil {
		return Sweep{}, err
	}
	if c.Stop != nil {
		return c.Sweep, root.Get("stop").Pos.Fault("a sweep cannot stop early, since nights that stop at different cases cannot be compared",
			"Remove stop. To make a night shorter, use sample.")
	}
	return c.Sweep, nil
}

func checkSweep(node *tree.Node) error {
	for _, key := range []string{"webhook_env", "heartbeat_env"} {
		for _, name := range node.Get(key).Elements() {
			if !variableName.MatchString(name.Text) {
				return name.Pos.Fault(key+" must be the name of an environment variable, not the URL",
					"Export the URL as, say, MY_URL, and write "+key+": MY_URL. The config is stored with each run.")
			}
		}
	}
	return checkRange(node, "keep", 1, tree.MaxNodes)
}
