package config

import (
	"os"
	"slices"
	"strings"
)

// Keys returns the credentials that the config names and this environment holds, longest first: those of every model,
// server, agent and webhook. It leaves out short stand-ins such as "EMPTY", which ordinary text may hold.
func (c *Config) Keys() (keys []string) {
	models := slices.Concat(c.Models, c.Judges, c.writtenModels)
	helpers := []*Model{c.Reword, c.Results.Writer, c.Writer}
	if c.Router != nil {
		helpers = append(helpers, c.Router.Embeddings)
	}
	for _, attack := range c.Attacks {
		helpers = append(helpers, attack.Attacker)
	}
	for _, helper := range helpers {
		if helper != nil {
			models = append(models, *helper)
		}
	}
	variables := []string{c.Sweep.WebhookEnv, c.Sweep.HeartbeatEnv}
	var servers []Server
	for _, model := range models {
		variables, servers = append(variables, model.APIKeyEnv), append(servers, Server{Command: model.Command})
		keys = append(keys, model.Headers.Masks().InContent...)
	}
	for _, source := range c.Tools {
		if source.MCP != nil {
			servers = append(servers, *source.MCP)
		}
	}
	for _, name := range variables {
		if key := strings.TrimSpace(os.Getenv(name)); len(key) >= shortestMaskInContent {
			keys = append(keys, key)
		}
	}
	for _, server := range servers {
		keys = append(keys, server.Masks(server.keys()).InContent...)
	}
	return longestFirst(keys)
}
