import { pathToFileURL } from "node:url";

import { type Options, cases } from "casewise";
import { expect, test } from "vitest";

import { BINARY, Project, idsOf, inputsOf } from "./support.js";

const WEIGHT = { name: "weight", values: { min: 1, max: 9 } };

function rowsOf(spec: object, options: Options = {}) {
  const path = new Project().write("spec.json", JSON.stringify({ name: "Fee", ...spec }));
  return cases(path, options);
}

function checkOf(outcome: object, columns: object[] = [{ name: "weight", values: [1] }]) {
  return rowsOf({ columns, outcomes: [outcome] })[0]![2].check;
}

test("a path starts at the test file, or is a URL", () => {
  const rows = cases("../../../examples/user-registration.json", { invalid: true });
  const url = new URL("../../../examples/user-registration.json", import.meta.url);
  expect(idsOf(cases(url))).toEqual(idsOf(rows.filter((row) => row[2].valid)));
});

test("the cases are those of `casewise generate`, with its lock", () => {
  const columns = [..."abcd"].map((name) => ({ ...WEIGHT, name }));
  const project = new Project({ "spec.json": JSON.stringify({ name: "Fee", columns }) });
  const printed = project.run(BINARY, [
    "generate",
    "spec.json",
    "-f",
    "json",
    "--lock",
    "--seed",
    "7",
  ]);
  const ids = JSON.parse(printed.stdout).cases.map(({ id }: { id: string }) => id);
  expect(idsOf(cases(pathToFileURL(project.path("spec.json")), { invalid: true }))).toEqual(ids);
});

test("inputs are those that an emitted test passes, in `where` too", () => {
  const price = { name: "price", type: "decimal", values: [1.5] };
  const path = new Project().write(
    "spec.json",
    `{ "name": "Kinds", "columns": [
      ${JSON.stringify(price)}, { "name": "day", "type": "date", "values": ["2024-02-29"] },
      { "name": "id", "values": { "min": 9007199254740993, "max": 9007199254740993 } },
      { "name": "ratio", "type": "number", "values": ["NaN"] }, { "name": "word", "type": "string", "values": ["NaN"] },
      { "name": "lines", "values": { "minItems": 1, "maxItems": 1, "items": { "values": { "columns": [${JSON.stringify(price)}] } } } }
    ] }`,
  );
  const rows = cases(path, { where: ({ price }) => price === "1.5" });
  expect(inputsOf(rows)).toEqual([
    {
      price: "1.5",
      day: "2024-02-29",
      id: 9007199254740993n,
      ratio: NaN,
      word: "NaN",
      lines: [{ price: "1.5" }],
    },
  ]);
});

test.each<[object, unknown[], unknown[]]>([
  [{ returns: 5 }, [5, 5n], [6, "5", true, undefined]],
  [{ returns: null }, [null], [undefined, 0]],
  [{ formula: "weight / 3" }, [1 / 3, 1 - 2 / 3], [0.333]],
  [{ returns: 2, tolerance: 0.5 }, [2.4], [2.6]],
  [{ formula: "weight * 9007199254740993" }, [9007199254740993n], [9007199254740992]],
  [{ returns: "2024-02-29" }, ["2024-02-29", new Date("2024-02-29")], [new Date("2024-03-01")]],
  [
    { returns: { fee: [0.3] } },
    [{ fee: [0.1 + 0.2] }, new Map([["fee", [0.3]]])],
    [{ fee: [0.3], more: 1 }, { fee: [] }],
  ],
  [{ contains: { fee: 1 } }, [{ fee: 1, more: 1 }], [{ more: 1 }]],
  [{ returns: "NaN" }, [NaN], [0]],
])("`check` with the outcome %j", (outcome, right, wrong) => {
  const check = checkOf(outcome);
  for (const result of right) expect(() => check(result)).not.toThrow();
  for (const result of wrong) expect(() => check(result)).toThrow("must return");
});

test("with a decimal column, a result may be a string", () => {
  const check = checkOf({ formula: "price * 2" }, [
    { name: "price", type: "decimal", values: [1.25] },
  ]);
  expect(() => check("2.50")).not.toThrow();
  expect(() => check("2.51")).toThrow(
    'must return 2.5, but returned "2.51"\ninputs: { price: "1.25" }\nreason: ',
  );
});

test("`check` passes no result for an invalid case, and no promise", () => {
  const rows = rowsOf({ columns: [WEIGHT], outcomes: [{ returns: 1 }] }, { invalid: true });
  expect(() => rows.at(-1)![2].check(1)).toThrow("must be rejected, but returned 1");
  expect(() => rows[0]![2].check(Promise.resolve(1))).toThrow("await it first");
});

test.each(["snapshot", "reference"])("a %s is never passed for the test", (oracle) => {
  const spec = { columns: [WEIGHT], outcomes: [{ [oracle]: true }] };
  const { check, run } = rowsOf(spec, { rejects: RangeError })[0]![2];
  expect(() => check(1)).toThrow(`the outcome is a ${oracle}`);
  expect(() => run(() => 1)).toThrow(`the outcome is a ${oracle}`);
  expect(() => run(() => {})).not.toThrow();
});

test("a known bug must go wrong", () => {
  const known = [{ when: "weight == 9", reason: "overflows" }];
  const [, , { check }] = rowsOf({ columns: [WEIGHT], outcomes: [{ returns: 1 }], known }).find(
    (row) => row[2].known,
  )!;
  expect(() => check(2)).not.toThrow();
  expect(() => check(1)).toThrow("passes, but is listed as a known bug: overflows");
});
