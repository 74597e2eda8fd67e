import {
  cases,
  dates,
  datetimes,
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
import { afterEach, expect, test, vi } from "vitest";

import { inputsOf, xsOf } from "./support.js";

afterEach(() => vi.unstubAllEnvs());

function split(column: any) {
  const rows = cases({ x: column }, { invalid: true });
  const of = (valid: boolean) => new Set(xsOf(rows.filter((row) => row[2].valid === valid)));
  return [of(true), of(false)];
}

test.each([
  ["integers", integers(18, 120), [18, 19, 69, 119, 120], [17, 121]],
  ["a step", integers(0, 100, { step: 25 }), [0, 25, 50, 75, 100], [-25, 125]],
  [
    "ranges",
    integers({
      ranges: [
        [1, 2],
        [4, 5],
      ],
    }),
    [1, 2, 4, 5],
    [0, 3, 6],
  ],
  [
    "bigints",
    integers(2n ** 64n, 2n ** 64n + 1n),
    [2n ** 64n, 2n ** 64n + 1n],
    [2n ** 64n - 1n, 2n ** 64n + 2n],
  ],
  ["floats", floats(0.1, 0.3), [0.1, 0.2, 0.3], [0, 0.4]],
  [
    "decimals",
    decimals("0.00", "1.00"),
    ["0.00", "0.01", "0.50", "0.99", "1.00"],
    ["-0.01", "1.01"],
  ],
  ["times", times("09:00", "09:02"), ["09:00", "09:01", "09:02"], ["08:59", "09:03"]],
  ["values", values(["a"], { invalid: [null, ""] }), ["a"], [null, ""]],
  ["Boolean", Boolean, [true, false], []],
  ["optional", optional(integers(1, 2)), [1, 2, null], [0, 3]],
  ["undefined for none", optional(["a"], { none: undefined }), ["a", undefined], []],
])("%s", (_name, column, valid, invalid) => {
  expect(split(column)).toEqual([new Set<unknown>(valid), new Set<unknown>(invalid)]);
});

test("either limit may be left out", () => {
  expect(split(integers(5))[1]).toEqual(new Set([4]));
  expect(split(integers(undefined, 5))[1]).toEqual(new Set([6]));
  expect(split(integers({ max: 5 }))[1]).toEqual(new Set([6]));
  expect(split(integers(10, { step: 5 }))[1]).toEqual(new Set([5]));
  for (const column of [integers(), floats(), decimals(), dates(), times(), datetimes(), text()]) {
    expect(split(column)[0]!.size).toBeGreaterThan(1);
  }
});

test("floats have fractions, though their limits are whole", () => {
  const [valid, invalid] = split(floats(0, 100));
  expect([...valid!]).toEqual(expect.arrayContaining([0, 0.1, 0.5, 50, 99.9, 100]));
  expect(invalid).toEqual(new Set([-0.1, 100.1]));
  for (const column of [floats(), floats(5), floats({ max: 5 })])
    expect([...split(column)[0]!].every(Number.isInteger)).toBe(false);
  expect(split(floats(0, 100, { step: 1 }))[0]).toContain(99);
});

test("a day as a limit of datetimes is its midnight in UTC", () => {
  const [, invalid] = split(datetimes("2024-01-01", "2024-01-02"));
  expect(invalid).toEqual(
    new Set([new Date("2023-12-31T23:59:59Z"), new Date("2024-01-02T00:00:01Z")]),
  );
});

test("a float beyond a limit never rounds onto it", () => {
  const [valid, invalid] = split(floats(-1e17, 1e17));
  expect(invalid).toEqual(new Set([-1e17 - 16, 1e17 + 16]));
  expect(valid).toContain(1e17 - 16);
});

test.each(["UTC", "America/Sao_Paulo", "Pacific/Auckland"])(
  "dates are written like their limits in %s",
  (zone) => {
    vi.stubEnv("TZ", zone);
    const utc = cases({ x: dates("2024-02-28", new Date("2024-02-29")) });
    const local = cases({ x: dates(new Date(2024, 1, 28), new Date(2024, 1, 29)) });
    expect(new Set(xsOf(utc))).toEqual(new Set([new Date("2024-02-28"), new Date("2024-02-29")]));
    expect(new Set(xsOf(local))).toEqual(new Set([new Date(2024, 1, 28), new Date(2024, 1, 29)]));
    expect(local.map(([title]) => title)).toEqual(utc.map(([title]) => title));
  },
);

test("instants step by the unit that is asked for", () => {
  const start = Date.UTC(2024, 2, 31);
  const [, invalid] = split(datetimes(new Date(start), "2024-03-31T03:00:00Z", { step: "30m" }));
  expect(invalid).toEqual(new Set([new Date(start - 1_800_000), new Date(start + 12_600_000)]));
});

test("text keeps to its lengths and its pattern", () => {
  const [valid, invalid] = split(text({ minLength: 2, maxLength: 5, pattern: /^[a-z]+$/ }));
  const isRight = (word: unknown) => /^[a-z]{2,5}$/.test(String(word));
  expect([[...valid!].every(isRight), [...invalid!].some(isRight)]).toEqual([true, false]);
  expect([...valid!].map((word) => String(word).length)).toEqual(expect.arrayContaining([2, 5]));
});

test("lists and records hold the user's values at any depth", () => {
  class Van {}
  const stop = records({ day: dates("2024-01-01", "2024-01-09"), by: [Van, undefined] });
  const rows = cases({
    trip: optional(records({ stops: lists(stop, { minSize: 1, maxSize: 3 }) })),
  });
  const trips = inputsOf(rows).flatMap(({ trip }) => trip ?? []);
  const stops = trips.flatMap((trip) => trip.stops);
  expect(new Set(trips.map((trip) => trip.stops.length))).toEqual(new Set([1, 2, 3]));
  expect(new Set(stops.map(({ by }) => by))).toEqual(new Set([Van, undefined]));
  expect(stops.every(({ day }) => day instanceof Date)).toBe(true);
  expect(inputsOf(rows)).toContainEqual({ trip: null });
});

test("only an invalid list repeats an item of a unique one", () => {
  const rows = cases({ x: lists([1, 2, 3], { unique: true }) }, { invalid: true });
  expect(rows.map(([, { x }]) => new Set(x).size === x.length)).toEqual(
    rows.map((row) => row[2].valid),
  );
  expect(rows.some((row) => !row[2].valid)).toBe(true);
});

test("any name will do for a column", () => {
  const names = ["__proto__", "constructor", "first-name", "名前", "where", "2fa"];
  const columns = Object.fromEntries(names.map((name) => [name, [1, 2]]));
  const rows = cases(columns, {
    where: (inputs) => inputs["__proto__"] === 1 || inputs["where"] === 1,
  });
  for (const inputs of inputsOf(rows)) expect(Object.keys(inputs)).toEqual(names);
});
