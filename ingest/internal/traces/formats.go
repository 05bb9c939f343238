package traces

import (
	"fmt"
	"strings"

	"toolcanary/ingest/internal/traces/chat"
	"toolcanary/ingest/internal/traces/format"
	"toolcanary/ingest/internal/traces/inspect"
	"toolcanary/ingest/internal/traces/spans"
)

// formats are tried in order, and the first that claims a record reads it. Each needs a file of examples in testdata/.
var formats = []format.Format{
	chat.TauBench,
	inspect.Format,
	spans.OTLP,
	spans.List,
	chat.OpenAIResponses,
	chat.Anthropic,
	chat.OpenAIChat,
}

// Formats names the formats that can be read.
func Formats() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.Name
	}
	return names
}

// noFormat is the reason for a record or a file that no format claims.
func noFormat(what string) error {
	return fmt.Errorf("the %s is in none of the formats that can be read: %s", what, strings.Join(Formats(), ", "))
}
