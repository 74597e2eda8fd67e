// TypeScript's support code, called as emitted tests call it.

import { readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";

import { byException, reported } from "../../support/typescript/calls.js";
import { asData, isSameData } from "../../support/typescript/observations.js";
import { expectThrownGlobal, withoutCrash } from "../../support/typescript/rejections.js";
import {
  amount,
  containing,
  exactly,
  expectResult,
  matches,
  near,
  special,
} from "../../support/typescript/results.js";

const refuse = (error: unknown) => {
  throw error;
};

/* oxlint-disable no-new-array, number-arg-out-of-range -- these are the crashes */
test.each([
  () => new Array(-1),
  () => "x".repeat(-1),
  () => (1).toFixed(101),
  () => 1n / BigInt(0),
  () => new Date(NaN).toISOString(),
  () => Buffer.alloc(-1),
  () => decodeURIComponent("%"),
  () => readFileSync("no such file"),
  () => import(`./${"no such"} module.js`),
  function deeper(): number {
    return deeper() + 1;
  },
])("%s is a crash", async (subject) => {
  await expect(withoutCrash(() => byException(subject))).rejects.toMatchObject({
    problem: expect.stringContaining("crashed"),
  });
});

class TooFar extends RangeError {}

test.each([
  () => refuse(new RangeError("Invalid array length")),
  () => refuse(RangeError("too far")),
  async () => refuse(new RangeError(await Promise.resolve("later"))),
  () => refuse(new TooFar()),
  () => refuse("no"),
])("%s is a rejection", async (subject) => {
  const own = RangeError;
  expect((await withoutCrash(() => byException(subject))).ok).toBe(false);
  expect(RangeError).toBe(own);
});

test("a global class is known in any realm", () => {
  const outcome = { ok: false, error: runInNewContext("new TypeError()") };
  expectThrownGlobal(outcome, "TypeError");
  expect(() => expectThrownGlobal(outcome, "RangeError")).toThrow("RangeError");
});

test("a generator is run", async () => {
  function* count(upTo: number) {
    if (upTo < 0) throw new Error("negative");
    for (let number = 0; number < upTo; number++) yield number;
  }
  expect(await byException(() => count(2))).toEqual({ ok: true, value: [0, 1] });
  expect((await byException(() => count(-1))).ok).toBe(false);
});

test.each<[unknown, unknown, boolean]>([
  [2n ** 53n + 1n, 2 ** 53, false],
  [2 ** 60, exactly("1152921504606846976"), true],
  [2 ** 60, exactly("1152921504606846977"), false],
  [1e21, 1e21, true],
  [1e30, exactly("1000000000000000000000000000001"), false],
  [-0, 0, true],
  [0, special("-0.0"), false],
  [NaN, special("NaN"), true],
  [NaN, near(1, 1e300), false],
  ["0.30", amount(0.3), true],
  ["0.30000000000000000001", amount(0.3), false],
  [new Map([["a", 1]]), { a: 1 }, true],
  [new Map([["a", 1]]), {}, false],
  [{ a: 1, b: 2 }, containing({ a: 1 }), true],
  [{ b: 2 }, containing({ a: 1 }), false],
  [[], containing({}), false],
  [new Set([1]), {}, false],
  [new Date(), {}, false],
])("%s against %s is %s", (actual, expected, isRight) => {
  expect(matches(actual, expected)).toBe(isRight);
});

test("a failure shows the inputs as they were", async () => {
  const inputs = { items: [-0], last: NaN };
  const run = reported("Cart", async () => refuse(new TypeError(String(inputs.items.pop()))));
  await expect(run("why", "one", inputs)).rejects.toThrow(
    "why [one] crashed with TypeError: 0\nspec: Cart\ninputs: { items: [-0], last: NaN }",
  );
});

test.each([undefined, null])("to throw %s is no rejection", async (nothing) => {
  await expect(byException(() => refuse(nothing))).rejects.toBe(nothing);
});

test("a diff shows only the parts that are wrong", async () => {
  const expected = { total: 5, share: near(0.3, 1e-9), tags: ["a"] };
  const value = { total: 5n, share: 0.1 + 0.2, tags: ["b"], more: 1 };
  const run = reported("Cart", async () => expectResult({ ok: true, value }, expected));
  const failure = await run("why", "one", {}).catch((error) => error);
  expect(failure.expected).toBe(expected);
  expect(failure.actual).toEqual({ ...expected, tags: ["b"], more: 1 });
});

class Money {
  #cents: number;
  currency = "EUR";
  constructor(cents: number) {
    this.#cents = cents;
  }
  get amount() {
    return this.#cents / 100;
  }
  get negated() {
    return new Money(-this.#cents);
  }
}

test.each<[string, (n: number) => unknown]>([
  ["a getter beside a public field", (n) => new Money(n)],
  ["an inherited getter", (n) => new (class Fee extends Money {})(n)],
  ["the items of any collection", (n) => new Headers({ a: String(n) })],
  ["the bytes of a buffer", (n) => new Uint8Array([n]).buffer],
  ["the fields of an error", (n) => ({ problem: Object.assign(new Error("no"), { code: n }) })],
])("a record holds %s", (_what, make) => {
  expect(isSameData(asData(make(1)), asData(make(1)), undefined)).toBe(true);
  expect(isSameData(asData(make(1)), asData(make(2)), undefined)).toBe(false);
});

test("a result that hides its state is refused", () => {
  expect(() => asData({ later: Promise.resolve(1) })).toThrow("shows nothing of its state");
});
