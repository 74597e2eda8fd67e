// The tests of examples/typescript pass, and each catches the bugs that are planted in its subject.

import { readFileSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";

import { expect, test } from "vitest";

import { Project, REPOSITORY } from "./support.js";

const FOLDER = join(REPOSITORY, "examples/typescript/src");
const read = (name: string) => readFileSync(join(FOLDER, name), "utf8");
const EXAMPLES = readdirSync(FOLDER).flatMap((name) => /^(\w+)\.test\.ts$/.exec(name)?.[1] ?? []);

const BUGS: [example: string, right: string, wrong: string][] = [
  ["days", "ordinal <= 366", "ordinal <= 365"],
  ["size", "bytes >= 1024 ** 2", "bytes > 1024 ** 2"],
  ["account", "amount > this.balance", "amount >= this.balance"],
  ["account", "amount > this.balance", "amount > this.balance + 1"],
  ["cart", "(this.#quantities.get(product) ?? 0) + quantity", "quantity"],
  ["lru", "if (value !== undefined) this.set(key, value);", ""],
  ["lru", "this.#entries.delete(key);", ""],
  ["lru", "size > this.capacity", "size > this.capacity + 1"],
  ["booking", "value !== undefined", "value"],
];

test.each(EXAMPLES)("%s takes at most ten lines, beside its imports", (name) => {
  const lines = read(`${name}.test.ts`).split("\n");
  expect(lines.filter((line) => line && !line.startsWith("import ")).length).toBeLessThanOrEqual(
    10,
  );
  expect(BUGS.map(([example]) => example)).toContain(name);
});

test("each passes on its subject, and fails on each bug", () => {
  const project = new Project({ "package.json": '{ "type": "module" }' });
  const wanted: Record<string, string> = {};
  function add(name: string, folder: string, subject: string, status: string) {
    project.write(`${folder}/${name}.ts`, subject);
    project.write(`${folder}/${name}.test.ts`, read(`${name}.test.ts`));
    wanted[folder] = status;
  }
  for (const name of EXAMPLES) add(name, name, read(`${name}.ts`), "passed");
  for (const [at, [name, right, wrong]] of BUGS.entries()) {
    add(name, `${name}-bug-${at}`, read(`${name}.ts`).replace(right, wrong), "failed");
  }

  const flags = ["--no-isolate", "--maxWorkers=1", "--reporter=json", "--outputFile=report.json"];
  project.node(["node_modules/vitest/vitest.mjs", "run", ...flags]);
  const { testResults } = JSON.parse(readFileSync(project.path("report.json"), "utf8"));
  const found: Record<string, string> = {};
  for (const { name, status, message } of testResults) {
    // A file that cannot be loaded has a message of its own, and has caught nothing.
    found[basename(join(name, ".."))] = message || status;
  }
  expect(found).toEqual(wanted);
});
