// A server that does what each call tells it to. It notes its process id in `pids`, and each call
// in `calls`. If there is a file `tools.json`, it lists those tools.
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeSync } from "node:fs";
import { never, refusal, rpcError, serve, text } from "./stdio.mjs";

const mode = process.argv[2];
appendFileSync("pids", `${process.pid}\n`);

const acts = {
  reply: ({ result }) => result,
  fail: ({ code }) => Promise.reject(rpcError(code, "it went wrong")),
  hang: never,
  die: () => (writeSync(2, "first words\nlast words\n"), process.exit(7)),
  spin: () => (setInterval(() => {}, 1000), never()), // It outlives its input.
  noise: () => (console.log("Listening!"), text("ok")),
  flood: async () => {
    const chunk = "a line of the log\n".repeat(50_000);
    for (let n = 0; n < 20; n++) await new Promise((done) => process.stderr.write(chunk, done));
    return refusal("flooded");
  },
  leak: (input) => {
    const all = JSON.stringify({ said: process.env.API_KEY, heard: Object.values(input) });
    writeSync(2, `${all}\n`);
    console.log(`noise ${all}`);
    return { ...refusal(all), structuredContent: { all, sessionToken: "made-by-the-server" } };
  },
  log: ({ lines }) => (writeSync(2, lines), refusal("see the log")),
  confide: () => text("DATABASE=private"),
  block: ({ file }) => (mkdirSync(file), text("ok")), // Nothing can be written there now.
  count: () => (appendFileSync("count", "x"), text(`${readFileSync("count").length}`)),
};

const tools = existsSync("tools.json")
  ? JSON.parse(readFileSync("tools.json", "utf8"))
  : Object.keys(acts).map((name) => ({ name, inputSchema: { type: "object", properties: {} } }));

if (mode === "stillborn") acts.die();
serve({
  name: "puppet",
  list: () => (mode === "endless" ? { tools: [], nextCursor: "more" } : { tools }),
  call: (name, input) => {
    appendFileSync("calls", `${name} ${JSON.stringify(input)}\n`);
    return (acts[mode] ?? acts[name] ?? (() => refusal("no")))(input);
  },
});
