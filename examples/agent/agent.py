"""A script, not a model: it shows how an agent is wired in, and its scores mean nothing.

It calls the one tool whose name and description share most words with the prompt.
"""

import json
import os
import re
import sys
import urllib.request

PROTOCOL = "2025-11-25"
direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def send(method, params, **more):
    body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream", "MCP-Protocol-Version": PROTOCOL}
    with direct.open(urllib.request.Request(os.environ["MCP_URL"], body, headers)) as response:
        return json.load(response)["result"] if more else None


def words(text):
    return set(re.findall(r"[a-z]{4,}", text.lower()))


prompt = sys.stdin.read()
send("initialize", {"protocolVersion": PROTOCOL, "capabilities": {}, "clientInfo": {"name": "word-matcher", "version": "1"}}, id=1)
send("notifications/initialized", {})
tools = send("tools/list", {}, id=2)["tools"]
tool = max(tools, key=lambda t: len(words(prompt) & words(t["name"] + " " + t.get("description", ""))))
arguments = {name: prompt for name in tool["inputSchema"].get("required", [])}
print(send("tools/call", {"name": tool["name"], "arguments": arguments}, id=3)["content"][0]["text"])
