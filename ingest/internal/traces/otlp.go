package traces

import "errors"

const otlpName, spansName = "otlp", "spans"

// otlpLists are the keys of the arrays that lead to spans, in each spelling and version.
var otlpLists = [][]string{{"resourceSpans", "resource_spans", "batches"}, {"scopeSpans", "scope_spans", "instrumentationLibrarySpans"}, {"spans"}}

// otlp reads OTLP/JSON: what an exporter posts, and each line that the collector's file exporter writes.
var otlp = format{
	name:   otlpName,
	claims: isOTLP,
	decode: func(r record) (step, error) {
		if !isOTLP(r.value) {
			return nil, errors.New("the record has no array resourceSpans")
		}
		var spans []value
		for _, resource := range resourceSpans(r.value).elements() {
			for _, scope := range resource.first(otlpLists[1]...).elements() {
				for _, span := range scope.get("spans").elements() {
					spans = append(spans, span)
				}
			}
		}
		return gatherSpans(otlpName, r.place, spans), nil
	},
	lists: otlpLists,
	open: func(value) document {
		return document{
			part: func(r record) step { return gatherSpans(otlpName, r.place, []value{r.value}) },
			end:  func(file string, out *output) error { return gatherSpans(otlpName, Place{File: file}, nil)(out) },
		}
	},
}

// spanList reads spans that stand alone, as an SDK prints them, or in an array named spans.
var spanList = format{
	name:   spansName,
	claims: func(v value) bool { return isSpan(v) || isSpan(v.get("spans").at(0)) },
	decode: func(r record) (step, error) {
		spans := []value{r.value}
		if list := r.get("spans"); list.isArray() {
			spans = nil
			for _, span := range list.elements() {
				spans = append(spans, span)
			}
		}
		return gatherSpans(spansName, r.place, spans), nil
	},
}

// isOTLP also knows the other signals, which a collector may write into the same file.
func isOTLP(v value) bool {
	return resourceSpans(v).isArray() || v.first("resourceLogs", "resourceMetrics", "resource_logs", "resource_metrics").isArray()
}

func resourceSpans(v value) value { return v.first(otlpLists[0]...) }

// isSpan asks for more than ids, which a line of any log may carry.
func isSpan(v value) bool {
	return v.first("trace_id", "traceId", "context").exists() && spanID(v, "span_id", "spanId") != "" &&
		!v.first("messages", "request").exists() && (v.get("attributes").exists() || v.get("name").exists() && spanStart(v).exists())
}

func spanStart(v value) value {
	return v.first("startTimeUnixNano", "start_time_unix_nano", "start_time", "startTime")
}
