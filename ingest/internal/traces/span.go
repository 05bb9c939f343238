package traces

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"strings"
)

// span is what every layout of a span has.
type span struct {
	interval
	trace, id, parent, name string
	attributes              attributes
	events                  []spanEvent
	// failure is "" unless the span's status is an error.
	failure string
	// dropped is set if the SDK left out some of its attributes or events.
	dropped bool
}

// sdkLimit is how many attributes, and how many events, an OpenTelemetry SDK keeps of a span unless it is told otherwise.
const sdkLimit = 128

func countsDropped(v value) bool {
	for _, key := range []string{"droppedAttributesCount", "dropped_attributes_count", "droppedEventsCount", "dropped_events_count"} {
		if n := v.get(key).integer(); n != nil && *n > 0 {
			return true
		}
	}
	return false
}

type spanEvent struct {
	name       string
	attributes attributes
}

func readSpan(v value) (*span, error) {
	s := &span{
		trace: spanID(v, "trace_id", "traceId"), id: spanID(v, "span_id", "spanId"), name: v.get("name").str(),
		parent:     spanID(v, "parent_span_id", "parentSpanId", "parent_id", "parentId"),
		attributes: readAttributes(v.get("attributes")),
		interval:   interval{unixNanos(spanStart(v)), unixNanos(v.first("endTimeUnixNano", "end_time_unix_nano", "end_time", "endTime"))},
	}
	if s.trace == "" || s.id == "" {
		return nil, errors.New("has no trace id or no span id")
	}
	if s.start == 0 && spanStart(v).isString() && spanStart(v).integer() == nil {
		return nil, errors.New("has a start time that is neither a number nor in RFC 3339")
	}
	// Only OTLP counts what was dropped. In another layout, a span that is exactly at the limit is taken to have met it.
	s.dropped = countsDropped(v) || v.get("attributes").isObject() && (len(s.attributes) == sdkLimit || v.get("events").length() == sdkLimit)
	// Phoenix moves the kind out of the attributes.
	if kind := v.get("span_kind"); kind.isString() && !s.attributes[openInferenceKind].exists() {
		s.attributes[openInferenceKind] = kind
	}
	var exception string
	for _, e := range v.first("events", "span_events").elements() {
		found := spanEvent{e.first("name", "event_name").str(), readAttributes(e.get("attributes"))}
		s.dropped = s.dropped || countsDropped(e)
		if s.events = append(s.events, found); found.name == "exception" {
			exception = found.attributes.text("exception.message", "exception.type")
		}
	}
	status := v.get("status")
	code := strings.ToUpper(firstValue(status.first("code", "status_code"), v.get("status_code"), status).text())
	if kind := s.attributes.text("error.type"); code == "2" || strings.HasSuffix(code, "ERROR") || kind != "" {
		s.failure = cmp.Or(status.first("message", "description").str(), v.get("status_message").str(), exception, kind, unexplained)
	}
	return s, nil
}

// unexplained is the failure of a span that gives no reason.
const unexplained = "the span's status is ERROR"

func firstValue(values ...value) value {
	for _, v := range values {
		if v.exists() {
			return v
		}
	}
	return value{}
}

// spanID returns an id in lower-case hexadecimal if it is that or base64, and "" for the invalid id of zeros.
func spanID(v value, keys ...string) string {
	id := firstValue(v.first(keys...), v.get("context").first(keys...)).text()
	if strings.HasSuffix(id, "=") {
		if decoded, err := base64.StdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/").Replace(id)); err == nil {
			id = hex.EncodeToString(decoded)
		}
	} else if digits := strings.TrimPrefix(strings.ToLower(id), "0x"); strings.Trim(digits, "0123456789abcdef") == "" {
		id = digits
	}
	if len(id) >= 16 && strings.Trim(id, "0") == "" {
		return ""
	}
	return id
}
