package llm

import (
	"strings"

	"toolcanary/internal/config"
	"toolcanary/internal/llm/chatcompletions"
	"toolcanary/internal/llm/wire"
)

// protocols lists the wire protocols. The first is the default.
var protocols = []wire.Protocol{
	chatcompletions.Protocol{},
}

// protocolOf chooses the protocol whose path the model's address ends with.
func protocolOf(model config.Model) wire.Protocol {
	address := model.URL
	if len(model.URLs) > 0 {
		address = model.URLs[0]
	}
	address, _, _ = strings.Cut(address, "?")
	for _, protocol := range protocols {
		if strings.HasSuffix(strings.TrimRight(address, "/"), protocol.Info().Path) {
			return protocol
		}
	}
	return protocols[0]
}
