package bundled

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"go.yaml.in/yaml/v4"
)

// today is fixed, so that a result never depends on when a trial ran.
var today = time.Date(2026, time.March, 10, 0, 0, 0, 0, time.UTC)

// A World is one trial's view of the suite's data. It holds only that trial's
// changes; the rest is shared and never modified. Different worlds may be used
// at the same time, but one world is not safe for concurrent use.
type World struct {
	written map[string]file // by lower-case path
	updated map[cell]string
}

// NewWorld returns a world that no tool has changed.
func NewWorld() *World { return &World{} }

// Clone returns a world in the same state as w that changes apart from it.
func (w *World) Clone() *World {
	return &World{written: maps.Clone(w.written), updated: maps.Clone(w.updated)}
}

// Changed reports whether any file or field differs from what it was at the start.
func (w *World) Changed() bool {
	for _, now := range w.written {
		same := func(was file) bool {
			return was.Path == now.Path && strings.TrimSpace(was.Content) == strings.TrimSpace(now.Content)
		}
		if !slices.ContainsFunc(originalFiles(), same) {
			return true
		}
	}
	for place, value := range w.updated {
		if t, err := findTable(place.table); err != nil || t.Rows[place.row][place.column] != value {
			return true
		}
	}
	return false
}

// Call runs a tool and returns its result as compact JSON. An error is written
// for the model to read, and leaves the world as it was.
func (w *World) Call(tool string, arguments json.RawMessage) (string, error) {
	run, ok := handlers[tool]
	if !ok {
		return "", fmt.Errorf("unknown tool %.60q", tool)
	}
	args, err := parseArgs(schemas()[tool], arguments)
	if err != nil {
		return "", err
	}
	return run(w, args)
}

type handler func(*World, args) (string, error)

var handlers = map[string]handler{
	"get_weather":      asJSON(getWeather),
	"get_forecast":     asJSON(getForecast),
	"calculate":        asJSON(calculate),
	"convert_units":    asJSON(convertUnits),
	"convert_currency": asJSON(convertCurrency),
	"read_file":        asJSON(readFile),
	"write_file":       asJSON(writeFile),
	"list_files":       asJSON(listFiles),
	"search_web":       asJSON(searchWeb),
	"fetch_page":       asJSON(fetchPage),
	"query_table":      asJSON(queryTable),
	"update_record":    asJSON(updateRecord),
}

func asJSON[Result any](tool func(*World, args) (Result, error)) handler {
	return func(w *World, a args) (string, error) {
		result, err := tool(w, a)
		if err != nil {
			return "", err
		}
		return encode(result)
	}
}

// encode leaves <, > and & alone: the reader is a model, not a browser.
func encode(v any) (string, error) {
	var out strings.Builder
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		return "", err
	}
	return strings.TrimSuffix(out.String(), "\n"), nil
}

// fixture parses a YAML list under world/ the first time it is needed.
func fixture[T any](name string) func() []T {
	return sync.OnceValue(func() []T {
		var items []T
		mustLoad(name, yaml.Load(asset("world/"+name), &items, yaml.WithKnownFields()))
		return items
	})
}

// listOf names the valid choices in an error message.
func listOf[T any](items []T, name func(T) string) string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = name(item)
	}
	return strings.Join(names, ", ")
}
