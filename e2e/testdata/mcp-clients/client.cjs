// client.cjs TOOL ARGUMENTS (URL | COMMAND...): prints the tool names, and the result of one call.
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");
const { StreamableHTTPClientTransport } = require("@modelcontextprotocol/sdk/client/streamableHttp.js");

async function main(name, written, command, ...args) {
  const transport = command.startsWith("http")
    ? new StreamableHTTPClientTransport(new URL(command))
    : new StdioClientTransport({ command, args, env: process.env });
  const client = new Client({ name: "typescript", version: "1" });
  await client.connect(transport);
  const { tools } = await client.listTools();
  const result = await client.callTool({ name, arguments: JSON.parse(written) });
  console.log(JSON.stringify({ tools: tools.map((t) => t.name), text: result.content[0].text }));
  await client.close();
}

main(...process.argv.slice(2));
