// The package in each runner, as installed, and the life of its child process.

import { readFileSync } from "node:fs";

import { expect, test } from "vitest";

import { BINARY, Project } from "./support.js";

const REQUIRES = `const { cases, dates, integers } = require("casewise"), assert = require("node:assert");`;
const IMPORTS = `import { cases, dates, integers } from "casewise"; import assert from "node:assert";`;
const ROWS = `
const rows = cases({
  age: integers(18, 120),
  note: ["100%s %d $1 $age $& %#", "plain"],
  day: dates(new Date("2024-02-28"), new Date("2024-02-29")),
  bag: [new Map([[1, { list: [1] }]])],
}, { where: ({ day }) => day instanceof Date });
function body({ age, day, bag }) {
  assert.ok(day instanceof Date && bag instanceof Map);
  assert.deepStrictEqual(bag.get(1), { list: [1] });
  bag.get(1).list.push(2);
  assert.notStrictEqual(age, 120);
}
`;
const EACH = `${ROWS} test.each(rows)("admits %s", (_title, inputs) => body(inputs));`;
const TITLE =
  /admits \w+_[0-9a-f]{12}: .* \{ age: 120, note: "100%s %d \$1 \$age \$& %#", day: 2024-02-2., bag: Map/;
// In two parts, or Vitest would take it for this file's own.
const JSDOM = ["/** @jest", "environment jsdom */\n"].join("-");
const JEST = ["node_modules/jest/bin/jest.js", "--transform={}", "--no-cache"];
const VITEST = ["node_modules/vitest/vitest.mjs", "run", "--globals"];

/** A stand-in for the binary that notes its process id, and then becomes the real one. */
function noting(project: Project) {
  const script = `#!/bin/sh\necho $$ >> "${project.path("pids")}"\nexec "${BINARY}" "$@"\n`;
  const pids = () => readFileSync(project.path("pids"), "utf8").trim().split("\n");
  return { variables: { CASEWISE: project.write("noting.sh", script) }, pids };
}

async function expectEnded(project: Project, pids: string[]) {
  // Without an init that reaps, as in a container, an ended process stays a zombie.
  const states = () =>
    project.run("ps", ["-o", "stat=", "-p", pids.join()]).stdout.replace(/Z.*|\s/g, "");
  await expect.poll(states, { timeout: 30_000 }).toBe("");
}

function expectBlame(project: Project, report: string) {
  expect(project.run(BINARY, ["runs", "import", report]).status).toBe(0);
  expect(project.run(BINARY, ["explain"]).output).toMatch(
    /failures have age (= |at least |above )1(19|20)/,
  );
}

test("Vitest runs the rows, and `explain` reads its report", () => {
  const project = new Project({ "a.test.mjs": IMPORTS + EACH });
  const { output } = project.node([
    ...VITEST,
    "--reporter=default",
    "--reporter=junit",
    "--outputFile=junit.xml",
  ]);
  expect(output).toContain("2 failed | 8 passed");
  expect(output).toMatch(TITLE);
  expectBlame(project, "junit.xml");
});

test.skipIf(process.platform === "win32").each(["threads", "vmThreads"])(
  "Vitest's pool %s, with jsdom",
  async (pool) => {
    const project = new Project({ "a.test.mjs": IMPORTS + EACH });
    const { variables, pids } = noting(project);
    const { output } = project.node(
      [...VITEST, `--pool=${pool}`, "--environment=jsdom"],
      variables,
    );
    expect(output).toContain("2 failed | 8 passed");
    await expectEnded(project, pids());
  },
);

test("Jest runs the rows, and `explain` reads its report", () => {
  const project = new Project({ "a.test.js": REQUIRES + EACH });
  const { output } = project.node([...JEST, "--json", "--outputFile=jest.json"]);
  expect(output).toContain("2 failed, 8 passed");
  expect(output).toMatch(TITLE);
  expectBlame(project, "jest.json");
});

test.skipIf(process.platform === "win32")(
  "one engine serves Jest's files, whatever their modules, mocks and environment",
  async () => {
    const mocks = `jest.useFakeTimers(); jest.mock("node:fs"); jest.mock("node:child_process");`;
    const project = new Project({
      "module.test.mjs": IMPORTS + EACH,
      "jsdom.test.js": JSDOM + REQUIRES + EACH,
      "mocks.test.js": mocks + REQUIRES + EACH,
    });
    const { variables, pids } = noting(project);
    const { status, output } = project.node(
      ["--experimental-vm-modules", ...JEST, "--detectOpenHandles"],
      variables,
    );
    expect([status, output]).toEqual([1, expect.stringContaining("6 failed, 24 passed")]);
    expect(output).not.toContain("open handle");
    expect(pids()).toHaveLength(1);
    await expectEnded(project, pids());
  },
);

test("node:test runs the rows, and `explain` reads its report", () => {
  const loop = `for (const [title, inputs] of rows) test("admits " + title, () => body(inputs));`;
  const project = new Project({
    "a.test.mjs": `import test from "node:test"; ${IMPORTS}${ROWS}${loop}`,
  });
  const reporters = ["spec", "junit"].map((name) => `--test-reporter=${name}`);
  const places = ["stdout", "junit.xml"].map((name) => `--test-reporter-destination=${name}`);
  const { output } = project.node(["--test", ...reporters, ...places, "a.test.mjs"]);
  expect(output).toMatch(/pass 8\n.*fail 2/);
  expect(output).toMatch(TITLE);
  expectBlame(project, "junit.xml");
});

const CALL = `require("casewise").cases({ x: [1] });`;

test("a missing binary is an error at the call", () => {
  const project = new Project({ "call.js": CALL });
  const { status, output } = project.node(["call.js"], { CASEWISE: "" });
  expect([status, output]).toEqual([
    1,
    expect.stringMatching(/has no binary for .*\nhelp: .*\n +at .*call\.js:1/),
  ]);
  expect(project.node(["call.js"], { CASEWISE: project.path("absent") }).output).toMatch(
    /cannot start .*absent/,
  );
});

test.skipIf(process.platform === "win32").each([
  ["echo no such command >&2; exit 2", /ended with exit code 2\nno such command/],
  ["read line; printf '{'; kill -9 $$", /ended with SIGKILL/],
  ["exec >&-; read line; read line", /ended with SIGKILL/],
  ["read line; echo hello; read line", /it printed "hello"/],
])("a binary that does `%s` is an error, and no hang", (script, message) => {
  const project = new Project({ "call.js": CALL });
  const CASEWISE = project.write("broken.sh", `#!/bin/sh\n${script}\n`);
  const { status, output } = project.node(["call.js"], { CASEWISE });
  expect([status, output]).toEqual([1, expect.stringMatching(message)]);
});

test.skipIf(process.platform === "win32")(
  "the engine ends with a runner that is killed",
  async () => {
    const project = new Project({ "call.js": `${CALL} process.kill(process.pid, "SIGKILL");` });
    const { variables, pids } = noting(project);
    project.node(["call.js"], variables);
    await expectEnded(project, pids());
  },
);
