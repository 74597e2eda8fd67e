// A server of MCP 2026-07-28 whose lists have an empty cursor, and whose calls take three rounds.
// With `http` it listens on loopback.

import { createServer } from "node:http";
import { createInterface } from "node:readline";

const tool = (name) => ({ name, inputSchema: { type: "object" }, annotations: { readOnlyHint: true } });
const content = { type: "text", text: "done" };
const unfinished = (more) => ({ resultType: "input_required", ...more });

const lists = {
  tools: [["asks", "endless", "bare"].map(tool), [tool("echo")]],
  resources: [[], [{ uri: "note://a", name: "a" }]],
  prompts: [[], [{ name: "greet" }]],
};
const results = {
  "tools/call": { content: [content] },
  "resources/read": { contents: [{ uri: "note://a", text: "done" }] },
  "prompts/get": { messages: [{ role: "user", content }] },
};
const misbehaviours = {
  asks: unfinished({ requestState: "s", inputRequests: { where: { method: "roots/list" } } }),
  endless: unfinished({ requestState: "s" }),
  bare: unfinished({}),
  novel: { resultType: "postponed", content: [content] },
};

function result(method, { cursor, requestState, name, uri, arguments: input }) {
  const [kind, verb] = method.split("/");
  if (verb === "discover") {
    return { supportedVersions: ["2026-07-28"], capabilities: { tools: {}, resources: {}, prompts: {} } };
  }
  if (verb === "list") {
    return cursor === "" ? { [kind]: lists[kind][1] } : { [kind]: lists[kind][0], nextCursor: "" };
  }
  if (name in misbehaviours) return misbehaviours[name];
  // The second state holds the request, so a retry must repeat both exactly.
  const second = JSON.stringify([name, uri, input, " é\n"]);
  if (requestState === undefined) return unfinished({ requestState: "" });
  if (requestState === "") return unfinished({ requestState: second, inputRequests: {} });
  return requestState === second ? results[method] : undefined;
}

function answer(line) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return "";
  const found = method === "initialize" ? undefined : result(method, params);
  const complete = { resultType: "complete", ttlMs: 0, cacheScope: "private" };
  const outcome = found ? { result: { ...complete, ...found } } : { error: { code: -32602, message: "no" } };
  return `${JSON.stringify({ jsonrpc: "2.0", id, ...outcome })}\n`;
}

if (process.argv[2] === "http") {
  const server = createServer(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(405).end();
    const reply = answer(Buffer.concat(await request.toArray()).toString());
    response.writeHead(reply ? 200 : 202, { "content-type": "application/json" }).end(reply);
  });
  server.listen(0, "127.0.0.1", () => console.log(`port ${server.address().port}`));
} else {
  createInterface(process.stdin).on("line", (line) => process.stdout.write(answer(line)));
}
