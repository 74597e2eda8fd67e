import { cases, fresh, labelled, lists, values } from "casewise";
import { expect, test } from "vitest";

import { hashesOf, inputsOf, xsOf } from "./support.js";

class Point {
  constructor(
    public x: number,
    public tags: string[] = [],
  ) {}
}
class Size {
  constructor(
    public x: number,
    public tags: string[] = [],
  ) {}
}
class Counter {
  #count = 0;
  next() {
    return ++this.#count;
  }
}
class Mode {
  static readonly STRICT = new Mode("strict");
  constructor(public name: string) {}
}
enum Level {
  Low,
  High = 5,
}
enum Role {
  Admin = "admin",
  User = "user",
}

const SYMBOL = Symbol("mark");

// prettier-ignore
const everything = (): unknown[] => [
  undefined, "undefined", null, NaN, "NaN", Infinity, -Infinity, 0, -0, 1, "1", true, 1n, 10n ** 30n, 10n ** 50n,
  1e21, 5e-324, Number.MAX_VALUE, 0.1 + 0.2, "\ud800", "a\u2028b\n%s $1", SYMBOL, "mark", Math.max, Point, "Point",
  new Point(1), new Size(1), { x: 1, tags: [] }, [], {}, new Map(), new Set(), new Map([[1, [2n]]]), [undefined],
  new Date(0), new Date(1), "1970-01-01", new Date(NaN), /a/g, new RangeError("no"), Buffer.from("hi"),
  new Uint16Array([1]), new URL("https://example.com/"),
];

test("every value arrives as it was listed", () => {
  const arrived = xsOf(cases({ x: everything() }));
  expect(arrived).toHaveLength(everything().length);
  expect(new Set(arrived)).toStrictEqual(new Set(everything()));
});

test("ids depend on the values, and not on their order or their place in memory", () => {
  const hashes = hashesOf(cases({ x: everything() }));
  expect(hashesOf(cases({ x: everything().reverse() }))).toEqual(hashes);
  expect(new Set(hashes).size).toBe(hashes.length);
  expect(hashesOf(cases({ x: [{ a: 1, b: 2 }] }))).toEqual(
    hashesOf(cases({ x: [{ b: 2, a: 1 }] })),
  );
});

test.each([[[0, -0]], [[NaN, 1]], [[1, 2, 1]], [["Infinity", 1]], [[null]], [[1.5, 2n]]])(
  "the list %o",
  (list) => {
    const arrived = xsOf(cases({ x: list as unknown[] }));
    const distinct = list.filter(
      (value, at) => list.findIndex((it) => Object.is(it, value)) === at,
    );
    expect(arrived).toHaveLength(distinct.length);
    for (const value of distinct) expect(arrived.some((it) => Object.is(it, value))).toBe(true);
  },
);

test("a title is one line, with the reason, the id and every input", () => {
  for (const [title, , { id, reason }] of cases({ x: everything() })) {
    expect(title).toContain(`${id}: ${reason} { x: `);
    expect(title).not.toMatch(/[\n\u2028]|\p{Surrogate}/u);
  }
  const [[title] = []] = cases({
    "a b": [new Point(1)],
    role: values({ Admin: 1 }),
    n: [2n],
    s: ["x".repeat(999)],
  });
  expect(title).toContain(
    '{ "a b": Point { x: 1, tags: [] }, role: Admin, n: 2n, s: "xxxxxxxxxxxxxxxxxxxx…" (999 characters) }',
  );
});

test("an expression names an enum's member by its name or its value", () => {
  for (const where of ["role != 'admin' or level == 5", "role != 'Admin' or level == 'High'"]) {
    expect(new Set(inputsOf(cases({ role: Role, level: Level }, { where })))).toEqual(
      new Set([
        { role: Role.Admin, level: Level.High },
        { role: Role.User, level: Level.Low },
        { role: Role.User, level: Level.High },
      ]),
    );
  }
});

test("a label stands for its value in ids and expressions", () => {
  const x = [labelled("double", (n: number) => n * 2), labelled("none", () => 0)];
  expect(xsOf(cases({ x }, { where: "x != 'none'" })).map((it) => it(4))).toEqual([8]);
  expect(hashesOf(cases({ x }))).toEqual(hashesOf(cases({ x: ["none", "double"] })));
  expect(hashesOf(cases({ x }))).toEqual(hashesOf(cases({ x: values({ none: 1, double: 2 }) })));
});

test("no two cases share what a test could change", () => {
  const listed = [
    [[1], Math.abs],
    { a: {} },
    new Point(1),
    new Map([[1, {}]]),
    new Set([1]),
    new Date(0),
    Buffer.from("a"),
    new URL("https://example.com/"),
  ];
  const objectsIn = (value: unknown): unknown[] => {
    if (typeof value !== "object" || value === null) return [];
    return [
      value,
      ...(value instanceof Map ? [...value.values()] : Object.values(value)).flatMap(objectsIn),
    ];
  };
  const rows = cases({ x: listed, y: [1, 2], z: lists([{ n: 1 }]) });
  const objects = [...objectsIn(listed), ...objectsIn(inputsOf(rows))];
  expect(new Set(objects).size).toBe(objects.length);
});

test("a value that holds itself is copied as such", () => {
  const ring: { next?: unknown } = {};
  ring.next = ring;
  const [copy] = xsOf(cases({ x: [labelled("ring", ring)] }));
  expect([copy === ring, copy!.next === copy]).toEqual([false, true]);
});

test("what a copy cannot stand in for keeps its identity", () => {
  for (const value of [Mode.STRICT, Object.freeze({ a: 1 }), new Counter(), Math, new WeakMap()]) {
    expect(xsOf(cases({ x: [value] }))[0]).toBe(value);
  }
});

test("`fresh` makes a value for each case", () => {
  const rows = cases({
    x: [
      fresh(() => new Counter()),
      labelled(
        "other",
        fresh(() => new Counter()),
      ),
    ],
    y: Boolean,
  });
  expect(xsOf(rows).map((counter) => counter.next())).toEqual([1, 1, 1, 1]);
});
