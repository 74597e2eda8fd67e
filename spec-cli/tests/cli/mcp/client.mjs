// Drives the binary in $CASEWISE with the official MCP client.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const command = process.env.CASEWISE;
const GENERATE = "generate-test-code";

// In the words of testing-mcp-vitest.
const specification = {
  type: "model",
  name: "UserRegistration",
  columns: [
    { name: "age", type: "number", valueType: "continues", values: { min: 18, max: 120 } },
    {
      name: "userType",
      type: "string",
      valueType: "category",
      values: { valid: ["admin", "user", "guest"], invalid: ["superuser", "root", ""] },
    },
  ],
};

function fromShell(...flags) {
  const input = JSON.stringify(specification);
  return execFileSync(command, ["generate", "-", ...flags], { input, stdio: "pipe" }).toString();
}

/** Starts a server in the folder `work`. `listRoots` gives the client's roots, if it has any. */
async function connect(t, listRoots) {
  const base = fs.mkdtempSync(join(tmpdir(), "casewise-"));
  const at = (...names) => join(base, ...names);
  for (const folder of ["work", "work-too", "my root"]) {
    fs.mkdirSync(at(folder));
    fs.writeFileSync(at(folder, "spec.json"), JSON.stringify(specification));
  }
  const capabilities = listRoots ? { roots: {} } : {};
  const client = new Client({ name: "test", version: "1" }, { capabilities });
  if (listRoots) {
    client.setRequestHandler(ListRootsRequestSchema, () => ({
      roots: listRoots().map((folder) => ({ uri: pathToFileURL(at(folder)).href })),
    }));
  }
  await client.connect(new StdioClientTransport({ command, args: ["mcp"], cwd: at("work") }));
  t.after(async () => {
    await client.close();
    fs.rmSync(base, { recursive: true });
  });
  const call = async (name, args, isError) => {
    const result = await client.callTool({ name, arguments: args });
    const texts = result.content.map((item) => item.text);
    assert.equal(result.isError, isError, texts.join("\n"));
    return texts;
  };
  const succeed = (name, args) => call(name, args, false);
  const fail = async (name, args) => (await call(name, args, true))[0];
  return { client, at, succeed, fail };
}

test("the server names itself and its tools", async (t) => {
  const { client } = await connect(t);
  assert.equal(client.getServerVersion().name, "casewise");
  const { tools } = await client.listTools();
  const shapes = tools.map(({ name, annotations, inputSchema }) => [
    name,
    annotations.readOnlyHint,
    Object.keys(inputSchema.properties).sort().join(" "),
  ]);
  assert.deepEqual(shapes, [
    [GENERATE, false, "example extend force format lock max_cases operation output path reference skip_operation specification target"],
    ["validate-spec", true, "example format operation path skip_operation specification"],
    ["audit-cases", true, "cases cases_path example operation path specification strength"],
  ]);
  await assert.rejects(client.callTool({ name: "generate" }), /generate-test-code/);
});

test("an object, text and a path give the command line's bytes", async (t) => {
  const { succeed } = await connect(t);
  const text = `// A comment\n${JSON.stringify(specification)}`;
  for (const args of [
    { specification },
    { specification: text, path: null, output: "" },
    { path: "spec.json" },
  ]) {
    const [code, summary, ...rest] = await succeed(GENERATE, args);
    assert.equal(code, fromShell());
    assert.match(summary, /42 cases \(15 valid, 27 invalid\)/);
    assert.deepEqual(rest, []);
  }
  const [code] = await succeed(GENERATE, { specification, format: "pytest", target: "a.b:c" });
  assert.equal(code, fromShell("-f", "pytest", "--target", "a.b:c"));
});

test("validate-spec gives the size and the warnings, without code", async (t) => {
  const { succeed } = await connect(t);
  const twice = { name: "Twice", columns: [{ name: "a", values: [1, 2, 1] }] };
  const [summary, warnings] = await succeed("validate-spec", { specification: twice });
  assert.match(summary, /^The spec is valid. Twice: 2 cases[^\n]*$/);
  assert.match(summary, /; 0 of 2 results checked$/);
  assert.match(warnings, /^warning: 1 is listed twice[^]*check no result and no rejection/);
  assert.equal((await succeed(GENERATE, { specification: twice }))[2], warnings);
  const [model] = await succeed("validate-spec", { specification: "A: 1, 2\nB: x, y, z\n" });
  assert.match(model, /6 cases/);
});

test("a bad spec is a tool error with each place and hint", async (t) => {
  const { fail } = await connect(t);
  const columns = [
    { name: "age", values: { min: 9, max: 3 } },
    { name: "role", values: ["admin"], optinal: true },
  ];
  for (const name of [GENERATE, "validate-spec"]) {
    const error = await fail(name, { specification: { name: "Bad", columns } });
    assert.match(error, /minimum 9 is above the maximum 3\n --> spec:1:\d+/);
    assert.match(error, /swap them[^]*did you mean `optional`/);
  }
});

test("bad arguments are tool errors too", async (t) => {
  const { fail } = await connect(t);
  for (const [args, expected] of [
    [undefined, /`specification` is missing/],
    [{ specification: 7 }, /`specification` has the wrong type/],
    [{ specification, path: "spec.json" }, /both `specification` and `path`/],
    [{ specification, format: "pytests" }, /did you mean `pytest`/],
    [{ specification, target: "register" }, /MODULE:FUNCTION/],
    [specification, /keys go inside `specification`/],
    [{ path: "missing.json" }, /cannot read .*missing.json/],
  ]) {
    assert.match(await fail(GENERATE, args), expected);
  }
});

test("audit-cases takes rows, text or a file", async (t) => {
  const { succeed, fail } = await connect(t);
  const audit = async (args) => (await succeed("audit-cases", { specification, ...args }))[0];
  const gaps = await audit({ cases: [{ age: 18, userType: "admin" }] });
  assert.match(gaps, /^The audit fails[^]*guest/);
  assert.equal(await audit({ cases: "age,userType\n18,admin\n" }), gaps);
  assert.notEqual(await audit({ cases: "age,userType\n18,admin\n", strength: 1 }), gaps);
  await succeed(GENERATE, { specification, output: "cases.csv" });
  assert.match(await audit({ cases_path: "cases.csv" }), /^The audit passes/);
  assert.match(await fail("audit-cases", { specification }), /`cases` is missing/);
  assert.match(await fail("audit-cases", { specification, cases: "cases.csv" }), /`cases_path`/);
  const outside = { specification, cases_path: "../work-too/spec.json" };
  assert.match(await fail("audit-cases", outside), /is outside/);
});

test("long code is a marked preview, and whole in a file", async (t) => {
  const { succeed, at } = await connect(t);
  const columns = ["a", "b", "c"].map((name) => ({ name, values: [...Array(10).keys()] }));
  const long = { specification: { name: "Long", columns }, format: "json" };
  const [preview, summary] = await succeed(GENERATE, long);
  assert.match(preview, /^PREVIEW ONLY.*`output`[^]*"cases"[^]*\[The preview ends here.\]$/);
  assert.ok(preview.length < 40_000);
  assert.match(summary, /1000 cases/);
  assert.match((await succeed(GENERATE, { ...long, output: "new/long.json" }))[0], /^Wrote /);
  assert.equal(JSON.parse(fs.readFileSync(at("work/new/long.json"))).cases.length, 1000);
});

test("output never replaces the spec or a person's code", async (t) => {
  const { succeed, fail, at } = await connect(t);
  await succeed(GENERATE, { path: "spec.json", output: "test_user.py" });
  assert.equal(fs.readFileSync(at("work/test_user.py"), "utf8"), fromShell("-f", "pytest"));
  fs.appendFileSync(at("work/test_user.py"), "# mine\n");
  assert.match(await fail(GENERATE, { specification, output: "test_user.py" }), /edited since/);
  assert.match(await fail(GENERATE, { path: "spec.json", output: "spec.json" }), /is the spec/);
  assert.match(await fail(GENERATE, { specification, output: "spec.json" }), /holds a spec/);
});

test("a spec's lock is honoured", async (t) => {
  const { succeed, at } = await connect(t);
  const flags = ["generate", at("work/spec.json"), "--lock", "--negatives", "none"];
  const locked = execFileSync(command, flags, { stdio: "pipe" }).toString();
  assert.notEqual(locked, fromShell());
  assert.equal((await succeed(GENERATE, { path: "spec.json" }))[0], locked);
});

test("without roots, paths stay inside the working folder", async (t) => {
  const { fail, at } = await connect(t);
  fs.symlinkSync(at("work-too"), at("work/door"));
  fs.symlinkSync(at("work-too/new.json"), at("work/dangling.json"));
  fs.symlinkSync(at("work-too/spec.json"), at("work/spec.json.lock"));
  for (const args of [
    { path: "../work-too/spec.json" },
    { path: at("work-too/spec.json") },
    { path: "door/spec.json" },
    { path: "spec.json" },
    { specification, output: "../work-too/new.json" },
    { specification, output: "door/deep/new.json" },
    { specification, output: "dangling.json" },
  ]) {
    assert.match(await fail(GENERATE, args), /is outside the folders/);
  }
  await fail(GENERATE, { specification, output: "missing/../../work-too/new.json" });
  assert.deepEqual(fs.readdirSync(at("work-too")), ["spec.json"]);
  execFileSync("mkfifo", [at("work/pipe")]);
  assert.match(await fail(GENERATE, { path: "pipe" }), /a device or a pipe/);
});

test("a $ref outside the folders is refused unread", async (t) => {
  const { succeed, fail, at } = await connect(t);
  const refer = ($ref) => ({ type: "object", properties: { age: { $ref } } });
  fs.writeFileSync(at("work/age.json"), '{"type": "boolean"}');
  fs.writeFileSync(at("work-too/age.json"), '{"private": oops}');
  for (const wrap of [(schema) => schema, (inputSchema) => [{ name: "greet", inputSchema }]]) {
    fs.writeFileSync(at("work/near.json"), JSON.stringify(wrap(refer("age.json"))));
    await succeed("validate-spec", { path: "near.json" });
    fs.writeFileSync(at("work/far.json"), JSON.stringify(wrap(refer("../work-too/age.json"))));
    assert.match(await fail("validate-spec", { path: "far.json" }), /is outside the folders/);
  }
});

test("the client's roots take the place of the working folder", async (t) => {
  let roots = ["my root", "work-too"];
  const { succeed, fail, at } = await connect(t, () => roots);
  await succeed(GENERATE, { path: at("work-too/spec.json"), output: "cases.json" });
  assert.ok(fs.existsSync(at("my root/cases.json")));
  const inWork = { path: at("work/spec.json") };
  assert.match(await fail(GENERATE, inWork), /is outside[^]*my root or .*work-too/);
  roots = [];
  await succeed(GENERATE, inWork);
  roots = undefined;
  assert.match(await fail(GENERATE, inWork), /cannot use the client's roots/);
  await succeed(GENERATE, { specification });
});

test("the prompts take the arguments of testing-mcp-vitest", async (t) => {
  const { client } = await connect(t);
  const { prompts } = await client.listPrompts();
  const expected = [
    ["create-test-spec", "target", "model", "module"],
    ["boundary-value-example", "dataType", "number", "date"],
    ["equivalence-class-example", "columnType", "category", "enum"],
  ];
  assert.deepEqual(
    prompts.map(({ name, arguments: list }) => [name, ...list.map((a) => [a.name, a.required])]),
    expected.map(([name, argument]) => [name, [argument, false]]),
  );
  for (const [name, argument, byDefault, other] of expected) {
    const get = async (value) => {
      const { messages } = await client.getPrompt({ name, arguments: { [argument]: value } });
      const roles = messages.map(({ role }) => role);
      assert.deepEqual(roles, ["user", "assistant"]);
      return messages[1].content.text;
    };
    const example = async (value) => (await get(value)).split("```")[1];
    assert.equal(await get(undefined), await get(byDefault));
    assert.notEqual(await example(other), await example(byDefault));
    assert.match(await get("free text"), /free text[^]*```json/);
  }
  await assert.rejects(client.getPrompt({ name: "help" }), /create-test-spec/);
});
