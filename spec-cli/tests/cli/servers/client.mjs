// Drives the tool set `servers` of the binary in $CASEWISE with the official MCP client.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
const ODD = beside("odd.mjs");
const EVERYTHING = beside(
  "../../../../node_modules/@modelcontextprotocol/server-everything/dist/index.js",
);
const odd = (habit) => ({ command: "node", args: [ODD, habit] });

async function start(t, flags = ["--allow-commands"]) {
  const cwd = fs.mkdtempSync(join(tmpdir(), "casewise-"));
  const client = new Client({ name: "test", version: "1" });
  const args = ["mcp", "--tools", "servers", ...flags];
  await client.connect(new StdioClientTransport({ command: process.env.CASEWISE, args, cwd }));
  t.after(async () => {
    await client.close();
    fs.rmSync(cwd, { recursive: true });
  });
  const call = async (name, args, success) => {
    const { content, structuredContent } = await client.callTool({ name, arguments: args });
    assert.deepEqual(JSON.parse(content[0].text), structuredContent);
    assert.equal(structuredContent.success, success, content[0].text);
    assert.equal(typeof structuredContent.metadata.request_time_ms, "number");
    return structuredContent;
  };
  const succeed = (name, args) => call(name, args, true);
  const fail = async (name, args, type) => {
    const { error } = await call(name, args, false);
    assert.deepEqual(Object.keys(error), ["error_type", "message", "details", "suggestion"]);
    assert.equal(error.error_type, type, JSON.stringify(error));
    return error;
  };
  return { client, cwd, call, succeed, fail };
}

async function listen(t, habit) {
  const server = spawn("node", [ODD, habit, "http"]);
  t.after(() => server.kill());
  const [line] = await once(server.stdout, "data");
  return `http://127.0.0.1:${line.toString().match(/\d+/)[0]}/mcp`;
}

test("the tools have the names and arguments of mcp-test-mcp", async (t) => {
  const { tools } = await (await start(t)).client.listTools();
  assert.deepEqual(
    tools.map(({ name, inputSchema }) => `${name}(${Object.keys(inputSchema.properties)})`),
    [
      "test_server(url,quick_test)",
      "connect_to_server(url,headers,auth,command,args,env,cwd)",
      "disconnect()",
      "get_connection_status()",
      "list_tools()",
      "call_tool(name,arguments)",
      "list_resources()",
      "read_resource(uri)",
      "list_prompts()",
      "get_prompt(name,arguments)",
    ],
  );
});

test("each step works on a real server, and fails with its own type", async (t) => {
  const { succeed, fail } = await start(t);
  await fail("list_tools", {}, "not_connected");
  const { connection } = await succeed("connect_to_server", { url: EVERYTHING });
  assert.equal(connection.transport, "stdio");
  assert.match(connection.server_info.name, /everything/);
  assert.ok(Date.parse(connection.connected_at) > 0);

  const { tools } = await succeed("list_tools");
  assert.deepEqual(tools.find(({ name }) => name === "echo").input_schema.required, ["message"]);
  const { tool_call } = await succeed("call_tool", { name: "echo", arguments: { message: "hi" } });
  assert.deepEqual(Object.keys(tool_call), ["tool_name", "arguments", "result", "execution"]);
  assert.deepEqual([tool_call.result, tool_call.execution.success], ["Echo: hi", true]);
  assert.match((await fail("call_tool", { name: "ecko" }, "tool_not_found")).suggestion, /`echo`/);
  await fail("call_tool", { name: "echo", arguments: { message: 5 } }, "invalid_arguments");

  const [first] = (await succeed("list_resources")).resources;
  assert.deepEqual(Object.keys(first), ["uri", "name", "description", "mimeType"]);
  const { resource } = await succeed("read_resource", { uri: first.uri });
  assert.ok(resource.mimeType === first.mimeType && resource.content.length > 100);
  await fail("read_resource", { uri: "demo://nothing" }, "resource_not_found");

  const { prompts } = await succeed("list_prompts");
  const name = "args-prompt";
  assert.equal(prompts.find((one) => one.name === name).arguments[0].required, true);
  const { prompt } = await succeed("get_prompt", { name, arguments: { city: "Oslo" } });
  assert.match(prompt.messages[0].content.text, /Oslo/);
  await fail("get_prompt", { name }, "invalid_arguments");
  await fail("get_prompt", { name: "nothing" }, "prompt_not_found");

  const other = await succeed("test_server", { url: `node '${ODD}' plain`, quick_test: false });
  assert.equal(other.tests.tools[0].result, "pong");
  assert.deepEqual((await succeed("get_connection_status")).connection, {
    ...connection,
    statistics: { tools_called: 1, resources_accessed: 1, prompts_executed: 1, errors: 5 },
  });
  assert.equal((await succeed("disconnect")).was_connected, true);
  assert.equal((await succeed("disconnect")).was_connected, false);
  assert.equal((await succeed("get_connection_status")).connected, false);
});

test("without --allow-commands only URLs work", async (t) => {
  const { cwd, call, succeed, fail } = await start(t, []);
  fs.writeFileSync(join(cwd, "mark.cjs"), 'require("fs").writeFileSync("ran", "")');
  const url = await listen(t, "plain");
  for (const args of [
    { url: "mark.cjs" },
    { url: "node mark.cjs http://x" },
    { url, command: "node", args: ["mark.cjs"] },
  ]) {
    const { message } = await fail("connect_to_server", args, "connection_failed");
    assert.match(message, /casewise mcp --allow-commands/);
  }
  assert.match((await call("test_server", { url: "mark.cjs" }, false)).error, /--allow-commands/);
  assert.deepEqual(fs.readdirSync(cwd), ["mark.cjs"]);
  const report = await succeed("test_server", { url });
  assert.deepEqual([report.capabilities.tools.names, report.tests], [["ping"], undefined]);
});

test("credentials are sent, and never shown", async (t) => {
  const { succeed, fail } = await start(t);
  const [url, token] = [await listen(t, "leaks"), "Zq8vLk2Wm5Xt7Rb3Hn9"];
  for (const [args, type] of [
    [{ url, auth: token }, "bearer"],
    [{ url, auth: { type: "bearer", token } }, "bearer"],
    [{ url, headers: JSON.stringify({ Authorization: token }) }, null],
    [{ ...odd("leaks"), env: { API_KEY: token } }, null],
  ]) {
    const { connection } = await succeed("connect_to_server", args);
    assert.deepEqual([connection.auth_type, connection.headers_provided], [type, "url" in args]);
    const error = JSON.stringify(await fail("call_tool", { name: "ping" }, "execution_error"));
    assert.ok(error.includes("[REDACTED]") && !error.includes("Zq8v"), error);
  }
  for (const args of [{}, { url, auth: "oauth" }, { url, headers: token }, { url, cwd: "." }]) {
    const { message } = await fail("connect_to_server", args, "invalid_arguments");
    assert.ok(!message.includes(token));
  }
  assert.equal((await succeed("get_connection_status")).connected, true);
});

test("an empty string counts as an argument that was left out", async (t) => {
  const { succeed } = await start(t, []);
  const args = { url: await listen(t, "plain"), command: "", cwd: "", auth: "" };
  assert.equal((await succeed("connect_to_server", args)).connection.headers_provided, false);
});

test("a crash is reported with what the server printed", async (t) => {
  const { succeed, fail } = await start(t);
  await fail("connect_to_server", { command: "no-such-program" }, "connection_failed");
  await succeed("connect_to_server", odd("dies"));
  const { details } = await fail("call_tool", { name: "ping" }, "execution_error");
  assert.deepEqual([details.diagnostics.exit_code, details.diagnostics.stderr], [3, ["out of luck"]]);
  await fail("list_tools", {}, "not_connected");
});

test("a cancelled call leaves the connection usable", async (t) => {
  const { client, cwd, succeed } = await start(t);
  fs.mkdirSync(join(cwd, "inner"));
  await succeed("connect_to_server", { ...odd("hangs"), cwd: "inner" });
  const stop = new AbortController();
  const request = { name: "call_tool", arguments: { name: "ping" } };
  const hanging = client.callTool(request, undefined, { signal: stop.signal });
  while (!fs.existsSync(join(cwd, "inner/called"))) await sleep(20);
  stop.abort();
  await assert.rejects(hanging);
  assert.equal((await succeed("list_tools")).tools.length, 1);
});

test("a large result is cut, and says so", async (t) => {
  const { succeed } = await start(t);
  await succeed("connect_to_server", odd("large"));
  const { tool_call, metadata } = await succeed("call_tool", { name: "ping" });
  assert.equal(tool_call.result, `${"x".repeat(40_000)}…`);
  assert.equal(metadata.truncated, true);
});
