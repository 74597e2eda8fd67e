// Makes a suite's calls with the official client: node client.mjs SUITE COMMAND ARGS…
import { readFileSync } from "node:fs";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [suite, command, ...args] = process.argv.slice(2);
const client = new Client({ name: "plain", version: "1" });
await client.connect(new StdioClientTransport({ command, args }));
for (const { operation } of JSON.parse(readFileSync(suite, "utf8")).cases) {
  const result = await client.callTool({ name: operation.tool, arguments: operation.input });
  if (result.isError) process.exitCode = 1;
}
await client.close();
