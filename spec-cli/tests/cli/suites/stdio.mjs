// A small MCP server on standard input and output. It has no SDK, so it starts at once and can
// do what an SDK would not let it.
import { createInterface } from "node:readline";

export const text = (text) => ({ content: [{ type: "text", text }] });
export const refusal = (why) => ({ ...text(why), isError: true });
export const rpcError = (code, message) => Object.assign(new Error(message), { code });
export const never = () => new Promise(() => {});

/** `call(name, input)` gives a result or throws. `list()` may stand in for `tools`. */
export function serve({ name, tools, list = () => ({ tools }), call }) {
  const methods = {
    initialize: () => ({
      protocolVersion: "2025-06-18",
      capabilities: { tools: {} },
      serverInfo: { name, version: "1" },
    }),
    "tools/list": list,
    "tools/call": (params) => call(params.name, params.arguments),
  };
  const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  createInterface({ input: process.stdin }).on("line", async (line) => {
    const { id, method, params } = JSON.parse(line);
    if (id === undefined) return;
    try {
      if (!methods[method]) throw rpcError(-32601, "no such method");
      send({ id, result: await methods[method](params) });
    } catch (error) {
      send({ id, error: { code: error.code ?? -32603, message: error.message } });
    }
  });
}
