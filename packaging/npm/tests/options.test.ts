import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

import { cases, dates, integers, records, values } from "casewise";
import { expect, test, vi } from "vitest";

import { idsOf, inputsOf, xsOf } from "./support.js";

const PEOPLE = { age: integers(18, 120), role: ["admin", "user"] } as const;
const RULE = "role != 'admin' or age >= 21";

test("a case that breaks a rule is invalid, and is given only when asked for", () => {
  const isAllowed = (age: number, role: string) =>
    age >= 18 && age <= 120 && (role !== "admin" || age >= 21);
  const all = cases(PEOPLE, { rules: RULE, invalid: true });
  for (const [, { age, role }, { valid }] of all) expect(valid).toBe(isAllowed(age, role));
  expect(inputsOf(all)).toContainEqual({ age: 20, role: "admin" });
  expect(idsOf(cases(PEOPLE, { rules: RULE }))).toEqual(idsOf(all.filter((row) => row[2].valid)));
});

test("strength, seed and boundaries reach the engine", () => {
  const flags = { a: Boolean, b: Boolean, c: Boolean, d: Boolean };
  const sizes = [1, 3, "all" as const].map((strength) => cases(flags, { strength }).length);
  expect(sizes).toEqual([2, 8, 16]);
  expect(cases({ a: Boolean, b: Boolean, c: Boolean })).toHaveLength(4);
  const wide = { ...flags, e: [1, 2, 3], f: [1, 2, 3] };
  expect(idsOf(cases(wide, { seed: 1 }))).not.toEqual(idsOf(cases(wide, { seed: 2 })));
  expect(xsOf(cases({ x: integers(0, 999) }, { boundaries: "x >= 70" }))).toEqual(
    expect.arrayContaining([69, 70, 71]),
  );
});

test("`include` takes the user's own values", () => {
  const day = new Date("2024-05-17");
  const columns = {
    day: dates("2024-01-01", "2024-12-31"),
    by: [Map, Set],
    at: records({ x: integers(0, 99), y: Boolean }),
  };
  const rows = cases(columns, { include: [{ day, by: Set, at: { x: 42 } }] });
  expect(inputsOf(rows)).toContainEqual({ day, by: Set, at: { x: 42, y: expect.any(Boolean) } });
});

test("a callable `where` gets the user's values, beside expressions", () => {
  const start = dates("2024-01-01", "2024-01-31");
  const where = [
    { columns: ["start", "end"], test: (it: any) => it.start.getTime() < it.end.getTime() },
    "x != 2",
  ] as const;
  const inputs = inputsOf(cases({ start, end: start, x: [1, 2, 3] }, { where }));
  expect(inputs.length).toBeGreaterThan(9);
  expect(inputs.filter((it) => it.start >= it.end || it.x === 2)).toEqual([]);
});

test("a callable that throws on an invalid value does not apply to it", () => {
  const x = values(["a", "b"], { invalid: [null] });
  const rows = cases({ x, y: Boolean }, { invalid: true, where: (it) => it.x!.length === 1 });
  expect(xsOf(rows)).toContain(null);
});

test("a callable's own exception comes through, and the next call is not disturbed", () => {
  const failure = new RangeError("mine");
  const where = () => {
    throw failure;
  };
  expect(() => cases(PEOPLE, { where })).toThrow(failure);
  expect(xsOf(cases({ x: [7] }))).toEqual([7]);
});

test("a bare function is asked about the columns that it reads, and no others", () => {
  const columns = Object.fromEntries([..."abcdefghij"].map((name) => [name, [1, 2, 3, 4, 5]]));
  const few = vi.fn((it) => it.b !== 1 || it.j !== 1);
  const declared = { columns: ["b", "j"], test: (it: any) => it.b !== 1 || it.j !== 1 };
  expect(idsOf(cases(columns, { where: few }))).toEqual(idsOf(cases(columns, { where: declared })));
  expect(few.mock.calls.length).toBeLessThan(200);
});

test.each<(inputs: any) => boolean>([
  ({ a, ...rest }) => a !== rest.c,
  (it) => structuredClone(it).a !== it.c,
  (it) => JSON.parse(JSON.stringify(it)).a !== it.c,
  (it) => !Object.hasOwn(it, "b") || !("c" in it) || it.a !== it.c,
  (it) => {
    try {
      return it.a !== it.c;
    } catch {
      return true;
    }
  },
])("a bare function may read its inputs in any way: %#", (where) => {
  const rows = cases({ a: Boolean, b: Boolean, c: Boolean }, { where, strength: "all" });
  expect(inputsOf(rows).map(({ a, c }) => a !== c)).toEqual([true, true, true, true]);
});

test("a callable may call `cases` itself", () => {
  const where = ({ x }: { x: number }) => cases({ y: [x] })[0]![1].y === x;
  expect(cases({ x: [1, 2] }, { where })).toHaveLength(2);
});

test("the engine's warnings are printed with the file's name", () => {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  cases({ x: ["kept", "lost"], y: Boolean }, { where: "x != 'lost'" });
  expect(warn.mock.calls.join()).toMatch(/options\.test\.ts: .*lost/s);
  warn.mockRestore();
});

function failuresWith(subject: (age: number) => unknown, rejects: ErrorConstructor = RangeError) {
  const rows = cases({ age: integers(18, 120) }, { rejects });
  const attempts = rows.map(async ([, , { run }]) => run(({ age }) => subject(age)));
  return Promise.allSettled(attempts).then((all) =>
    all.flatMap((it) => ("reason" in it ? it.reason.message : [])).join("\n"),
  );
}

function admit(age: number, least = 18, kind: ErrorConstructor = RangeError) {
  if (age < least || age > 120) throw new kind("no entry");
}

test("with `rejects`, `run` asserts that invalid cases throw the class, and valid ones nothing", async () => {
  expect(await failuresWith(admit)).toBe("");
  expect(await failuresWith(async (age) => admit(age))).toBe("");
  expect(await failuresWith((age) => admit(age, 19))).toBe("no entry");
  expect(await failuresWith(async (age) => admit(age, 17))).toBe(
    "must throw RangeError, but returned undefined\ninputs: { age: 17 }\nreason: age 17 is below the minimum 18",
  );
  expect(await failuresWith((age) => admit(age, 18, Error))).toContain(
    'crashed with Error("no entry")',
  );
});

test("a crash or a failed assertion does not pass for `Error`", async () => {
  expect(await failuresWith(admit, Error)).toBe("");
  expect(await failuresWith((age) => admit(age, 18, TypeError), Error)).toContain(
    "crashed with TypeError",
  );
  expect(await failuresWith((age) => expect(age >= 18 && age <= 120).toBe(true), Error)).toContain(
    "crashed with",
  );
});

const overflow = (): number => overflow() + 1;

test.each<[string, ErrorConstructor, () => unknown]>([
  ["a stack overflow", RangeError, overflow],
  ["a limit of the engine", Error, () => "-".repeat(-1)],
  ["a failed system call", Error, () => readFileSync("absent/absent")],
  ["a missing module", Error, () => createRequire(import.meta.url)("./absent.js")],
])("%s is no rejection", async (_what, kind, crash) => {
  const failures = await failuresWith((age) => (age < 18 || age > 120) && crash(), kind);
  expect(failures).toContain(`must throw ${kind.name}, but crashed with`);
});

test("with `rejects`, a test cannot forget `run`", () => {
  const [, inputs] = cases(PEOPLE, { rejects: RangeError }).find((row) => !row[2].valid)!;
  expect(() => inputs.age).toThrow("goes through `run`");
});

test("a rule's error text must be in the rejection", () => {
  const rows = cases(PEOPLE, { rules: { require: RULE, error: "too young" }, rejects: Error });
  const [, , { run }] = rows.find(([, , it]) => !it.valid && it.error)!;
  const saying = (message: string) => () =>
    run(() => {
      throw new Error(message);
    });
  expect(saying("far too young")).not.toThrow();
  expect(saying("too old")).toThrow('must be rejected with "too young"');
});
