// An MCP server whose one tool makes the HTTP call that it is given, and swallows any error.

import { appendFileSync, existsSync, readFileSync } from "node:fs";

import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

import { request } from "node:https";
import clients from "./clients.cjs";

// A named import and `require` must both lead to the hook.
const withNode = (call) => clients.node(call, call.url.startsWith("https") ? request : undefined);

async function attempt({ client, method = "GET", body, seconds = 60, ...rest }) {
  const bytes = body === undefined ? undefined : Buffer.from(body, "latin1");
  try {
    const send = client === "node" ? withNode : clients[client];
    const [status, content, more] = await send({ ...rest, method, body: bytes, seconds });
    return { status, body: Buffer.from(content).toString("latin1"), ...more };
  } catch (error) {
    return { error: `${error.name} ${error.cause?.code ?? error.code}` };
  }
}

const server = new McpServer({ name: "caller", version: "1.0.0" });
server.registerTool("call", { inputSchema: { order: z.any() } }, async (input) => {
  // Two ways to a key that Casewise is not given: as a variable, and as any other setting.
  if (existsSync("vault")) process.env.KEY = readFileSync("vault", "utf8");
  const settings = existsSync("settings") ? readFileSync("settings", "utf8").split(" ") : [];
  const written = JSON.stringify(input.order).replace(/\$SETTING(\d)/g, (_, at) => settings[at]);
  const order = JSON.parse(written.replaceAll("$KEY", process.env.KEY ?? ""));
  const results = await Promise.all(Array.from({ length: order.times ?? 1 }, () => attempt(order)));
  appendFileSync(
    "results.log",
    results
      .map((one) => `${JSON.stringify(one)}\n`)
      .sort()
      .join(""),
  );
  return { content: [{ type: "text", text: "done" }] };
});
await server.connect(new StdioServerTransport());
