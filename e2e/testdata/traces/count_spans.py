"""Prints how many traces a file of spans has, then its calls as CSV. It takes each call id to be unique."""

import csv
import json
import re
import sys


def walk(node):
    """Yields the trace id, start and attributes of each span, wherever it stands."""
    if isinstance(node, dict) and "traceId" in node:
        yield node["traceId"], int(node["startTimeUnixNano"]), {a["key"]: a["value"].get("stringValue") for a in node["attributes"]}
    elif isinstance(node, dict) and "trace_id" in node:
        yield node["trace_id"], node["start_time"], node["attributes"]
    elif isinstance(node, (dict, list)):
        for child in node.values() if isinstance(node, dict) else node:
            yield from walk(child)


with open(sys.argv[1], encoding="utf-8") as file:
    spans = sorted(walk(json.load(file)), key=lambda span: span[1])
calls, results = {}, {}
for _, _, a in spans:
    for message in json.loads(a.get("gen_ai.output.messages", "[]")):
        calls |= {part["id"]: (part["name"], part["arguments"]) for part in message["parts"] if part["type"] == "tool_call"}
    for key in a:
        if found := re.fullmatch(r"(llm\.output_messages\..*\.tool_call\.)id", key):
            calls[a[key]] = a[found[1] + "function.name"], json.loads(a[found[1] + "function.arguments"])
    if "gen_ai.tool.call.result" in a:
        results[a["gen_ai.tool.call.id"]] = a["gen_ai.tool.call.result"]
    if a.get("openinference.span.kind") == "TOOL":
        output = json.loads(a["output.value"])
        results[output["tool_call_id"]] = output["content"]

sys.stdout.reconfigure(encoding="utf-8")
print(len({span[0] for span in spans}))
rows = [(name, json.dumps(arguments, separators=(",", ":")), results.get(key)) for key, (name, arguments) in calls.items()]
csv.writer(sys.stdout, lineterminator="\n").writerows(rows)
