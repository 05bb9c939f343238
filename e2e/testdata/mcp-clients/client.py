"""client.py TOOL ARGUMENTS (URL | COMMAND...): prints the tool names, and the result of one call."""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.types import Implementation


async def main(tool, arguments, *server):
    to = server[0]
    if not to.startswith("http"):
        to = stdio_client(StdioServerParameters(command=to, args=list(server[1:]), env=dict(os.environ)))
    async with Client(to, client_info=Implementation(name="python", version="1")) as client:
        listed = await client.list_tools()
        result = await client.call_tool(tool, json.loads(arguments))
        print(json.dumps({"tools": [t.name for t in listed.tools], "text": result.content[0].text}))


asyncio.run(main(*sys.argv[1:]))
