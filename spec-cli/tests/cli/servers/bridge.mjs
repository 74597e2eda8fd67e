// Serves the stdio server in its arguments over Streamable HTTP, with the official transports.

import { randomUUID } from "node:crypto";
import { createServer } from "node:http";

import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";

const [command, ...args] = process.argv.slice(2);
const sessions = new Map();

async function newSession() {
  const inner = new StdioClientTransport({ command, args, stderr: "ignore" });
  const outer = new StreamableHTTPServerTransport({
    sessionIdGenerator: randomUUID,
    onsessioninitialized: (id) => sessions.set(id, outer),
  });
  outer.onmessage = (message) => inner.send(message);
  inner.onmessage = (message) => outer.send(message).catch(() => {});
  outer.onclose = () => inner.close();
  await inner.start();
  return outer;
}

const server = createServer(async (request, response) => {
  const session = sessions.get(request.headers["mcp-session-id"]) ?? (await newSession());
  await session.handleRequest(request, response);
});
server.listen(0, "127.0.0.1", () => console.log(`port ${server.address().port}`));
