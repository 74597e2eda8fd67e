// Drives the tool set `runs` of the binary in $CASEWISE with the official MCP client.

import assert from "node:assert/strict";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolRequestSchema, ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const MEMORY = fileURLToPath(import.meta.resolve("@modelcontextprotocol/server-memory/dist/index.js"));
const [START, OUTCOME, FINISH] = ["session_start", "test_outcome", "session_finish"].map(
  (name) => `record_${name}`,
);
const environment = { os: "Linux", python_version: "3.12.0" };
const summary = { total_tests: 2, passed: 1, failed: 1, skipped: 0, exitstatus: 1 };
const passed = (nodeid) => ({ nodeid, outcome: "passed", duration: 0.25 });
const failed = (nodeid, error) => ({ nodeid, outcome: "failed", duration: 2, error });

function folder(t) {
  const path = fs.mkdtempSync(join(tmpdir(), "casewise-"));
  t.after(() => fs.rmSync(path, { recursive: true }));
  return path;
}

async function connect(t, server, root) {
  const client = new Client({ name: "test", version: "1" }, { capabilities: root && { roots: {} } });
  if (root) {
    const roots = [{ uri: pathToFileURL(root).href }];
    client.setRequestHandler(ListRootsRequestSchema, () => ({ roots }));
  }
  await client.connect(new StdioClientTransport({ ...server, stderr: "ignore" }));
  t.after(() => client.close());
  const call = async (name, args, isError) => {
    const result = await client.callTool({ name, arguments: args });
    assert.equal(result.isError ?? false, isError, result.content[0].text);
    return result.structuredContent ?? result.content[0].text;
  };
  const succeed = (name, args = {}) => call(name, args, false);
  return { client, succeed, fail: (name, args = {}) => call(name, args, true) };
}

function casewise(t, cwd, { flags = [], env, root } = {}) {
  const args = ["mcp", "--tools", "runs", ...flags];
  return connect(t, { command: process.env.CASEWISE, args, cwd, env }, root);
}

function memory(t, file) {
  return connect(t, { command: process.execPath, args: [MEMORY], env: { MEMORY_FILE_PATH: file } });
}

/** The memory server speaks only stdio, so this passes calls on to it from a URL. */
async function serve(t, client) {
  const http = createServer(async (request, response) => {
    const server = new Server({ name: "relay", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler(CallToolRequestSchema, ({ params }) => client.callTool(params));
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await server.connect(transport);
    await transport.handleRequest(request, response);
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  t.after(() => http.close().closeAllConnections());
  return `http://127.0.0.1:${http.address().port}/mcp`;
}

const ways = {
  file: (file) => ({ env: { CASEWISE_STORE: file } }),
  command: (file) => ({
    flags: ["--memory-server", `'${process.execPath}' '${MEMORY}'`],
    env: { MEMORY_FILE_PATH: file },
  }),
  url: async (_, t, client) => ({ env: { CASEWISE_MEMORY_SERVER: await serve(t, client) } }),
};

for (const [way, settings] of Object.entries(ways)) {
  test(`sessions are recorded beside other entities, by ${way}`, async (t) => {
    const cwd = folder(t);
    const file = join(cwd, "memory.jsonl");
    const server = await memory(t, file);
    const chosen = await settings(file, t, server.client);
    const { succeed, fail } = await casewise(t, cwd, chosen);
    const bug = { name: "bug", entityType: "TestCase", observations: ["open"] };
    const link = { from: "bug", to: "a", relationType: "breaks" };
    await server.succeed("create_entities", { entities: [bug] });
    await server.succeed("create_relations", { relations: [link] });
    assert.match(await fail(OUTCOME, passed("a")), /no session has been started/);
    assert.match(await fail(FINISH, { summary }), /no session has been started/);
    assert.match(await fail("get_last_run"), /no run is recorded/);

    await succeed(START, { environment });
    await succeed(OUTCOME, failed("a", "at first"));
    await succeed(OUTCOME, failed("b", 'said "é"\nand left'));
    await succeed(OUTCOME, passed("a"));
    assert.match(await fail(OUTCOME, passed("bug")), /no part of the recorded run/);
    assert.equal((await succeed("get_last_run")).status, "running");
    await succeed(FINISH, { summary });
    assert.match(await fail(OUTCOME, passed("c")), /has finished/);

    const run = await succeed("get_last_run");
    assert.deepEqual([run.status, run.environment, run.summary], ["finished", environment, summary]);
    assert.deepEqual(run.tests, [passed("a"), failed("b", 'said "é"\nand left')]);
    assert.deepEqual((await succeed("get_last_run", { failed_only: true })).tests, [run.tests[1]]);
    const { entities, relations } = await server.succeed("open_nodes", { names: ["a"] });
    assert.deepEqual(entities[0].observations, ["outcome: passed", "duration: 0.25"]);
    const contains = { from: "TestRun_Latest", to: "a", relationType: "contains_test" };
    assert.deepEqual(relations, [link, contains]);

    await succeed(START, { environment });
    const later = await casewise(t, cwd, chosen);
    await later.succeed(START, { environment: { ...environment, os: "Plan 9" } });
    assert.match(await fail(OUTCOME, passed("a")), /a later session/);
    const observations = ["os: Plan 9", "python_version: 3.12.0"];
    assert.deepEqual(await server.succeed("read_graph"), {
      entities: [
        bug,
        { name: "Env_Current", entityType: "TestEnvironment", observations },
        { name: "TestRun_Latest", entityType: "TestRun", observations: ["status: running"] },
      ],
      relations: [link, { from: "TestRun_Latest", to: "Env_Current", relationType: "ran_on" }],
    });
  });
}

test("bad arguments say what is wrong, and record nothing", async (t) => {
  const { succeed, fail } = await casewise(t, folder(t));
  await succeed(START, { environment: JSON.stringify(environment) });
  for (const [tool, args, expected] of [
    [START, {}, /`environment` is missing/],
    [START, { environment: { os: "Linux" } }, /python_version/],
    [OUTCOME, { ...passed("a"), outcome: "xfailed" }, /`passed`, `failed`, `skipped`/],
    [OUTCOME, { ...passed("a"), duration: -1 }, /`duration` of "a" is -1/],
    [OUTCOME, { ...passed("a"), duration: "long" }, /`duration` is wrong/],
    [OUTCOME, passed(" "), /`nodeid` is empty/],
    [OUTCOME, passed("Env_Current"), /cannot be named/],
    [FINISH, { summary: { ...summary, passed: -1 } }, /`summary` is wrong.*-1/],
    [FINISH, { summary: { passed: 1 } }, /total_tests/],
    ["get_last_run", { nodeid: "a" }, /no test "a"/],
  ]) {
    assert.match(await fail(tool, args), expected);
  }
  const { status, tests } = await succeed("get_last_run");
  assert.deepEqual([status, tests], ["running", []]);
});

test("a long run comes in bounded pages that leave no test out", async (t) => {
  const { succeed } = await casewise(t, folder(t));
  await succeed(START, { environment });
  const names = Array.from({ length: 25 }, (_, at) => `test ${at}`);
  for (const name of names) {
    await succeed(OUTCOME, failed(name, `head${"\u0001名".repeat(2000)}tail`));
  }
  const seen = [];
  for (let offset = 0; offset !== undefined; ) {
    const page = await succeed("get_last_run", { failed_only: true, offset });
    assert.ok(Buffer.byteLength(JSON.stringify(page)) < 40_000 && page.tests.length < 25);
    assert.match(page.tests[0].error, /^head[^]*bytes left out[^]*tail$/);
    assert.match(page.note, page.next_offset ? /more tests are left out/ : /^Long texts are cut/);
    seen.push(...page.tests.map(({ nodeid }) => nodeid));
    offset = page.next_offset;
  }
  assert.deepEqual(seen, names);
  const alone = await succeed("get_last_run", { nodeid: "test 3" });
  assert.deepEqual([alone.tests[0].error.length, alone.note], [4008, undefined]);
});

test("the store is in the client's first root, and no link leads it out", async (t) => {
  const [cwd, root] = [folder(t), folder(t)];
  const { succeed, fail } = await casewise(t, cwd, { root });
  await succeed(START, { environment });
  assert.ok(fs.existsSync(join(root, ".casewise/runs.jsonl")));
  fs.rmSync(join(root, ".casewise"), { recursive: true });
  fs.symlinkSync(cwd, join(root, ".casewise"));
  assert.match(await fail(START, { environment }), /is outside the folders/);
  assert.deepEqual(fs.readdirSync(cwd), []);
});
