// A quick server: one tool, and no SDK to load.
import { createInterface } from "node:readline";

const number = { type: "number" };
const inputSchema = { type: "object", properties: { a: number, b: number }, required: ["a", "b"] };
const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "bare", version: "1" },
  }),
  "tools/list": () => ({ tools: [{ name: "add", inputSchema }] }),
  "tools/call": ({ arguments: { a, b } }) => ({
    content: [{ type: "text", text: JSON.stringify({ sum: a + b }) }],
  }),
};

createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const reply = methods[method]
    ? { result: methods[method](params) }
    : { error: { code: -32601, message: "no such method" } };
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id, ...reply })}\n`);
});
