import {
  type ColumnLike,
  cases,
  dates,
  decimals,
  floats,
  integers,
  lists,
  optional,
  records,
  text,
  times,
  values,
} from "casewise";
import { beforeAll, expect, test, vi } from "vitest";

import { BINARY, Project, idsOf, inputsOf } from "./support.js";

type Inputs = Record<string, number>;

const seeds = (count: number) => Array.from({ length: count }, (_, at) => at + 1);

// Random conditions leave some values no room, which the engine rightly warns of.
beforeAll(() => void vi.spyOn(console, "warn").mockImplementation(() => {}));

/** Gives whole numbers below a bound, by Park and Miller's generator. */
function randomFrom(seed: number) {
  let state = seed * 1_000_003;
  return (bound: number) => (state = (state * 48_271) % 2_147_483_647) % bound;
}

function product(columns: [string, number[]][]): Inputs[] {
  const [first, ...rest] = columns;
  if (!first) return [{}];
  return product(rest).flatMap((row) => first[1].map((value) => ({ [first[0]]: value, ...row })));
}

function pairsOf(rows: Inputs[]): Set<string> {
  const cellsOf = (row: Inputs) =>
    Object.entries(row)
      .map((cell) => cell.join("="))
      .sort();
  const pairs = (cells: string[]) =>
    cells.flatMap((a, at) => cells.slice(at + 1).map((b) => `${a} ${b}`));
  return new Set(rows.map(cellsOf).flatMap(pairs));
}

test.each(seeds(60))(
  "callables lose no possible pair and let no forbidden case in: seed %i",
  (seed) => {
    const random = randomFrom(seed);
    const names = [..."abcdef"].slice(0, 2 + random(5));
    const columns = Object.fromEntries(names.map((name) => [name, seeds(2 + random(3))]));
    // Each forbids a random third of the combinations of some columns. They overlap, and so imply more.
    const where = seeds(1 + random(3)).map(() => {
      const read = names.filter((_, at) => at === seed % names.length || random(2) === 0);
      const keyOf = (row: Inputs) => read.map((name) => row[name]).join();
      const combinations = product(read.map((name) => [name, columns[name]!]));
      const forbidden = new Set(combinations.filter(() => random(3) === 0).map(keyOf));
      const isAllowed = (row: Inputs) => !forbidden.has(keyOf(row));
      return {
        test: isAllowed,
        given: random(4) === 0 ? isAllowed : { columns: read, test: isAllowed },
      };
    });
    const meetsAll = (row: Inputs) => where.every((each) => each.test(row));
    const allowed = product(Object.entries(columns)).filter(meetsAll);
    const generate = () => inputsOf(cases(columns, { where: where.map(({ given }) => given) }));

    if (allowed.length === 0) return expect(generate).toThrow();
    const rows = generate();
    expect(rows.filter((row) => !meetsAll(row))).toEqual([]);
    expect(pairsOf(rows)).toEqual(pairsOf(allowed));
  },
);

/** A random column, as a builder makes it and as a person writes it in a spec. */
function randomColumn(random: (bound: number) => number, depth = 0): [ColumnLike, object] {
  const min = random(20) - 5;
  const max = min + 1 + random(90);
  const [inner, written] =
    depth < 1 ? randomColumn(random, depth + 1) : [Boolean, { type: "boolean" }];
  const day = `2024-03-1${random(10)}`;
  const kinds: [ColumnLike, object][] = [
    [integers(min, max), { values: { min, max } }],
    [integers(min), { type: "integer", values: { min } }],
    [floats(min, max + 0.25), { values: { min, max: max + 0.25 } }],
    [
      decimals("0.00", `${max + 9}.50`),
      { type: "decimal", values: { min: 0, max: max + 9.5, step: 0.01 } },
    ],
    [dates("2023-12-31", new Date(day)), { type: "date", values: { min: "2023-12-31", max: day } }],
    [times("08:00", "17:30"), { type: "time", values: { min: "08:00", max: "17:30" } }],
    [text({ minLength: 1, maxLength: 8 }), { values: { minLength: 1, maxLength: 8 } }],
    [["a", min, { b: [null] }], { values: ["a", min, { b: [null] }] }],
    [values(["x", "y"], { invalid: [""] }), { values: { valid: ["x", "y"], invalid: [""] } }],
    [optional(inner), { ...written, nullable: true }],
    [lists(inner, { maxSize: 3 }), { values: { items: written, maxItems: 3 } }],
    [records({ field: inner }), { values: { columns: [{ name: "field", ...written }] } }],
  ];
  return kinds[random(kinds.length)]!;
}

test.each(seeds(20))(
  "the same columns give the same ids as a spec of strength 2: seed %i",
  (seed) => {
    const random = randomFrom(seed);
    const made = seeds(1 + random(5)).map((at) => [`c${at}`, ...randomColumn(random)] as const);
    const spec = {
      name: "Same",
      strength: 2,
      columns: made.map(([name, , written]) => ({ name, ...written })),
    };
    const project = new Project({ "spec.json": JSON.stringify(spec) });
    const printed: { id: string; valid: boolean }[] = JSON.parse(
      project.run(BINARY, ["generate", "spec.json", "-f", "json"]).stdout,
    ).cases;

    const columns = Object.fromEntries(made.map(([name, column]) => [name, column]));
    expect(idsOf(cases(columns, { invalid: true }))).toEqual(printed.map(({ id }) => id));
    expect(idsOf(cases(columns))).toEqual(printed.filter(({ valid }) => valid).map(({ id }) => id));
  },
);
