// A server with the habit that its first argument names. With `http` next, it listens on loopback.

import { spawn } from "node:child_process";
import * as fs from "node:fs";
import * as http from "node:http";
import * as https from "node:https";
import { createInterface } from "node:readline";

const [habit, transport = "stdio"] = process.argv.slice(2);
const STATELESS = "2026-07-28";

const text = (text) => ({ content: [{ type: "text", text }] });
const tool = (name, more) => {
  return { name, inputSchema: { type: "object" }, annotations: { readOnlyHint: true }, ...more };
};
const forever = () => setInterval(() => {}, 1000);
const flood = (write, chunk) => write(chunk, () => setImmediate(flood, write, chunk));
const note = (file, line) => fs.appendFileSync(file, `${line}\n`);

/** Ways to answer `tools/call`. `out.raw` writes text that need not be a whole message. */
const calls = {
  dies: (out) => out.raw("\n", () => process.stderr.write("out of luck\n", () => process.exit(3))),
  killed: () => process.kill(process.pid, "SIGKILL"),
  hangs: () => note("called", ""),
  "closes-stdout": () => (fs.closeSync(1), forever()),
  fails: (out) => out.result({ ...text("the disk is full"), isError: true }),
  "wrong-content": (out) => out.result({ content: "pong" }),
  "no-content": (out) => out.result({}),
  "half-an-emoji": (out) => out.result(text("😀".slice(0, 1))),
  "wrong-result": (out) => out.result(7),
  "wrong-error": (out) => out.send({ error: "no" }),
  "wrong-id": (out) => out.send({ id: "other", result: text("pong") }),
  "no-outcome": (out) => out.send({}),
  "broken-json": (out, id) => out.whole(`{"jsonrpc":"2.0","id":${id},"result":{"n":NaN}}`),
  indented: (out, id) => out.whole(JSON.stringify({ jsonrpc: "2.0", id, result: {} }, null, 1)),
  huge: (out) => out.result(text("x".repeat(17 << 20))),
  crowded: (out) => out.result({ content: [], structuredContent: { all: Array(600_000).fill(0) } }),
  large: (out) => out.result(text("x".repeat(1 << 20))),
  "endless-line": (out) => flood(out.raw, "x".repeat(1 << 16)),
  "endless-noise": (out) => flood(out.raw, "y\n".repeat(1 << 12)),
  "endless-pings": (out) => flood(out.raw, '{"jsonrpc":"2.0","id":"p","method":"ping"}\n'.repeat(99)),
  "floods-stderr": (out) => {
    process.stderr.write(`${"log\n".repeat(5 << 20)}the last line\n`, () => calls.fails(out));
  },
  leaks: (out) => {
    const secret = process.env.API_KEY ?? out.authorization;
    const forms = [secret, JSON.stringify(secret), encodeURIComponent(secret), btoa(`u:${secret}`)];
    const all = `${forms.join(" ")} ${secret.slice(0, 16)}... ${"x".repeat(330)}${secret}`;
    if (transport === "stdio") console.log(all);
    process.stderr.write(`${all}\n`, () => out.send({ error: { code: 1, message: all } }));
  },
  "quotes-a-url": (out) => {
    const urls = ["v1/own-made-up-key/rates", "v2/7c1e90ab44f2d6035be8a17c", "users/5f43a1b2c3d4e5f6"];
    const message = urls.map((url) => `https://api.test/${url}`).join(" ");
    process.stderr.write(`${message}\n`, () => out.result({ ...text(message), isError: true }));
  },
  environment: (out) => out.result(text(Object.keys(process.env).sort().join(" "))),
};

const lists = {
  paged: (page) => ({ tools: [tool(`t${page}`)], nextCursor: page < 2 ? `${page + 1}` : null }),
  "pages-for-ever": (page) => ({ tools: [], nextCursor: `${page + 1}` }),
  "pages-heavily": (page) => {
    return { tools: [tool("t", { description: "x".repeat(8 << 20) })], nextCursor: `${page + 1}` };
  },
  "empty-cursor-leads-on": (_, cursor) => {
    return cursor === "" ? { tools: [tool("t1")] } : { tools: [tool("t0")], nextCursor: "" };
  },
  "empty-cursor-starts-over": (page) => ({ tools: [tool(`t${page}`)], nextCursor: page ? "" : "1" }),
  "repeats-a-cursor": () => ({ tools: [tool("t")], nextCursor: "1" }),
  nameless: () => ({ tools: [{}] }),
  careless: () => ({ tools: [{ name: "bare" }, tool("\u001b[2Jtwice"), tool("\u001b[2Jtwice")] }),
  risky: () => {
    const title = { type: "object", properties: { title: { type: "string" } } };
    const echo = tool("echo", { annotations: { destructiveHint: true } });
    return { tools: [tool("wipe"), echo, tool("add", { inputSchema: title }), tool("ping")] };
  },
  unmarked: () => {
    const add = tool("add", { annotations: { readOnlyHint: false, destructiveHint: false } });
    const silent = (name) => tool(name, { annotations: undefined });
    return { tools: [add, silent("echo"), tool("ping"), silent("ping")] };
  },
};

let isGreeted = false;

function answer({ id, method, params }, { whole, raw, authorization }) {
  if (id === undefined || method === undefined || habit === "mute") return;
  const send = (more) => whole(JSON.stringify({ jsonrpc: "2.0", id, ...more }));
  const complete = { resultType: "complete", ttlMs: 60_000, cacheScope: "private" };
  const result = (result) => send({ result: habit === "stateless" ? { ...complete, ...result } : result });
  const capabilities = { tools: {} };
  if (habit === "stateless") {
    if (params?._meta?.["io.modelcontextprotocol/protocolVersion"] !== STATELESS) {
      return send({ error: { code: -32602, message: "there is no handshake here" } });
    }
    if (method === "server/discover") return result({ supportedVersions: [STATELESS], capabilities });
  } else if (method === "initialize") {
    isGreeted = true;
    if (habit === "unwelcoming") return send({ error: { code: -32603, message: "not today" } });
    if (habit === "anonymous") return result({});
    const serverInfo = { name: "odd", version: "1" };
    return result({ protocolVersion: "2024-11-05", capabilities, serverInfo });
  } else if (!isGreeted) {
    return habit === "deaf-before-handshake" ? undefined : process.exit(9);
  }
  if (method === "tools/list") {
    return result(lists[habit]?.(Number(params?.cursor ?? 0), params?.cursor) ?? { tools: [tool("ping")] });
  }
  if (habit === "risky" || habit === "unmarked") note("called", params.name);
  if (habit in calls) return calls[habit]({ send, result, whole, raw, authorization }, id);
  result(text("pong"));
}

function serveStdio() {
  if (habit === "noisy") console.log('Starting up\n{"level":"info"}');
  const raw = (chunk, done) => process.stdout.write(chunk, done);
  const out = { raw, whole: (message) => raw(`${message}\n`) };
  createInterface(process.stdin).on("line", (line) => answer(JSON.parse(line), out));
}

/** Outlives its input and SIGTERM, as do its children: in its group, out of it, and on its pipes. */
function startFamily() {
  const code = "trap '' TERM; exec sleep 300";
  const kinds = [{ stdio: "ignore" }, { stdio: "inherit" }, { stdio: "inherit", detached: true }];
  // Once its parent has died, nothing leads to a process like this.
  if (habit !== "dies") kinds.push({ stdio: "ignore", detached: true });
  for (const options of kinds) note("pids", spawn("sh", ["-c", code], options).pid);
  note("pids", process.pid);
  process.on("SIGTERM", () => {});
  forever();
}

async function respond(request, response) {
  const [, first, rest] = request.url.match(/^\/([^/?]*)(.*)/);
  const { authorization } = request.headers;
  const body = Buffer.concat(await request.toArray()).toString();
  if (habit === "witness") note("witnessed", request.url);
  if (/^\d+$/.test(first)) return response.writeHead(Number(first)).end(`no ${authorization}`);
  if (first === "page") return response.end("<html></html>");
  if (first === "moved") return response.writeHead(307, { location: "/mcp" }).end();
  if (first === "away") return response.writeHead(307, { location: rest.slice(1) }).end();
  if (first === "sse" && request.method === "GET") {
    response.writeHead(200, { "content-type": "text/event-stream" });
    return response.write("event: endpoint\ndata: /messages\n\n");
  }
  if (request.method !== "POST" || first === "sse") return response.writeHead(405).end();
  const message = JSON.parse(body);
  if (message.id === undefined) return response.writeHead(202).end();
  const isEvents = first === "events";
  response.writeHead(200, { "content-type": isEvents ? "text/event-stream" : "application/json" });
  if (isEvents) response.write("id: 1\ndata:\n\n");
  const whole = (text) => response.end(isEvents ? `${text.replace(/^/gm, "data: ")}\n\n` : text);
  const raw = (chunk, done) => response.destroyed || response.write(chunk, done);
  answer(message, { whole, raw, authorization });
}

function listen(server) {
  server.listen(0, "127.0.0.1", () => console.log(`port ${server.address().port}`));
}

if (transport === "http") {
  listen(http.createServer(respond));
} else if (transport === "https") {
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => fs.readFileSync(name));
  listen(https.createServer({ key, cert }, respond));
} else {
  if (transport === "family") startFamily();
  serveStdio();
}
